package remote

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// codec carries the values of one type, with all their fields, exported or not. It reads into a zero value.
type codec struct {
	of   reflect.Type
	once sync.Once // it is made on first use, since types refer to each other
	made carrying
}

// carrying writes the value at p, or reads into it, whichever the wire does.
type carrying func(w *wire, p unsafe.Pointer)

var codecs sync.Map // by type

func codecOf(t reflect.Type) *codec {
	c, ok := codecs.Load(t)
	if !ok {
		c, _ = codecs.LoadOrStore(t, &codec{of: t})
	}
	return c.(*codec)
}

func (c *codec) carry(w *wire, p unsafe.Pointer) {
	c.once.Do(func() { c.made = particular(c.of) })
	c.made(w, p)
}

// particular returns how a type crosses. Its cases are the types that do not cross as their plain contents.
func particular(t reflect.Type) carrying {
	switch t {
	case reflect.TypeFor[device.Buffer]():
		return typed(carryBuffer)
	case reflect.TypeFor[device.Access]():
		fields := plain(t)
		return typed(func(w *wire, a *device.Access) {
			if fields(w, unsafe.Pointer(a)); w.reading {
				a.Device -= w.first
			}
		})
	case reflect.TypeFor[kernel.Scalar]():
		fields := plain(t)
		return typed(func(w *wire, s *kernel.Scalar) {
			if !w.keying {
				fields(w, unsafe.Pointer(s))
			}
		})
	case reflect.TypeFor[*kernel.Program]():
		content := codecOf(t.Elem())
		return typed(func(w *wire, p *unsafe.Pointer) {
			w.define(identity{of: content.of, pointer: *p}, p, func(thing unsafe.Pointer) { content.carry(w, thing) })
		})
	case reflect.TypeFor[*gokernel.Kernel]():
		return typed(carryKernel)
	case reflect.TypeFor[*sync.Map](): // a kernel's cache
		return typed(func(w *wire, m **sync.Map) { set(w, m, new(sync.Map)) })
	case reflect.TypeFor[*kernel.Op]():
		return row(kernel.Ops())
	case reflect.TypeFor[*gokernel.Op]():
		return row(gokernel.Ops())
	case reflect.TypeFor[*gokernel.Form]():
		var forms []*gokernel.Form
		for _, op := range gokernel.Ops() {
			forms = append(forms, op.Forms...)
		}
		return row(forms)
	case reflect.TypeFor[[]byte]():
		return typed(func(w *wire, b *[]byte) { set(w, b, w.bytes(*b)) })
	}
	return plain(t)
}

func plain(t reflect.Type) carrying {
	switch kind := t.Kind(); {
	case kind == reflect.String:
		return typed(func(w *wire, s *string) { set(w, s, string(w.bytes([]byte(*s)))) })
	case kind >= reflect.Bool && kind <= reflect.Float64:
		return [...]carrying{1: typed(word[int8]), 2: typed(word[int16]), 4: typed(word[int32]), 8: typed(word[int64])}[t.Size()]
	case kind == reflect.Struct || kind == reflect.Array:
		return members(t)
	case kind == reflect.Slice:
		return slice(t)
	case kind == reflect.Pointer:
		return pointer(codecOf(t.Elem()))
	case kind == reflect.Interface:
		return variant(t)
	}
	panic(fmt.Sprintf("remote: a %v cannot cross to another process", t))
}

func typed[T any](f func(*wire, *T)) carrying {
	return func(w *wire, p unsafe.Pointer) { f(w, (*T)(p)) }
}

// set stores a value that was read. While writing it stores nothing, since other goroutines may be reading *p.
func set[T any](w *wire, p *T, v T) {
	if w.reading {
		*p = v
	}
}

func word[T int8 | int16 | int32 | int64](w *wire, p *T) { set(w, p, T(w.number(int(*p)))) }

func members(t reflect.Type) carrying {
	var offsets []uintptr
	var parts []*codec
	if t.Kind() == reflect.Array {
		for i := range t.Len() {
			offsets, parts = append(offsets, uintptr(i)*t.Elem().Size()), append(parts, codecOf(t.Elem()))
		}
	} else {
		for f := range t.Fields() {
			offsets, parts = append(offsets, f.Offset), append(parts, codecOf(f.Type))
		}
	}
	return func(w *wire, p unsafe.Pointer) {
		for i, part := range parts {
			part.carry(w, unsafe.Add(p, offsets[i]))
		}
	}
}

// slice reads an empty slice as nil.
func slice(t reflect.Type) carrying {
	element, size := codecOf(t.Elem()), int(t.Elem().Size())
	return func(w *wire, p unsafe.Pointer) {
		header := (*[]struct{})(p) // all slices have the same one
		n := w.number(len(*header))
		if w.reading && n > 0 {
			*header = unsafe.Slice((*struct{})(reflect.MakeSlice(t, n, n).UnsafePointer()), n)
		}
		for i := range n {
			element.carry(w, unsafe.Add(unsafe.Pointer(unsafe.SliceData(*header)), i*size))
		}
	}
}

func pointer(content *codec) carrying {
	return typed(func(w *wire, p *unsafe.Pointer) {
		if w.graph != nil {
			w.shared(w.graph, identity{of: content.of, pointer: *p}, p, func(thing unsafe.Pointer) { content.carry(w, thing) })
			return
		}
		present := 0
		if *p != nil {
			present = 1
		}
		if w.number(present) == 1 {
			if w.reading {
				*p = reflect.New(content.of).UnsafePointer()
			}
			content.carry(w, *p)
		}
	})
}

func variant(t reflect.Type) carrying {
	numbers, contents := map[reflect.Type]int{}, make([]*codec, len(variants))
	for n, v := range variants {
		if v != nil && v.Implements(t) {
			numbers[v], contents[n] = n, codecOf(v)
		}
	}
	return func(w *wire, p unsafe.Pointer) {
		face, n := reflect.NewAt(t, p).Elem(), 0
		if !face.IsNil() {
			if n = numbers[face.Elem().Type()]; n == 0 {
				panic(fmt.Sprintf("remote: the table of variants lacks %v", face.Elem().Type()))
			}
		}
		if n = w.number(n); n == 0 {
			return
		}
		value := reflect.New(variants[n])
		if !w.reading {
			value.Elem().Set(face.Elem())
		}
		if contents[n].carry(w, value.UnsafePointer()); w.reading {
			face.Set(value.Elem())
		}
	}
}

// row carries a pointer into a table that both ends have.
func row[T any](rows []*T) carrying {
	rows = append(rows, nil)
	return typed(func(w *wire, p **T) { set(w, p, rows[w.number(slices.Index(rows, *p))]) })
}

func carryBuffer(w *wire, p *device.Buffer) {
	translated := func(b device.Buffer) device.Buffer {
		if b == 0 || w.buffer == nil {
			return b
		}
		return w.buffer(b)
	}
	if w.reading {
		*p = translated(device.Buffer(w.number(0)))
	} else {
		w.number(int(translated(*p)))
	}
}

// carryKernel leaves out the lines, which only a debugger needs. Kernels with one key are one to a device.
func carryKernel(w *wire, p **gokernel.Kernel) {
	id := identity{of: reflect.TypeFor[gokernel.Kernel]()}
	if *p != nil {
		id.key = (*p).Key()
	}
	w.define(id, (*unsafe.Pointer)(unsafe.Pointer(p)), func(thing unsafe.Pointer) {
		k := (*gokernel.Kernel)(thing)
		if !w.reading {
			k = k.Bare()
		}
		carry(w, k)
	})
}
