package rtype

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// Type is a type that this package made, with its pointer type.
type Type struct {
	value, pointer *header
	room           int                 // for methods
	entries        map[methodKey]int64 // by signature, with the receiver
	answers        [][]*itab           // of the value and of the pointer; see asked
}

// Spec says what must be known of a type before its definition, which may refer to it.
type Spec struct {
	Text    string // as %T prints it: "main.Point"
	PkgPath string // of the type, and of its unexported methods
	Named   bool
	// Layout has the kind and the memory layout of the definition. For a function, it also has as
	// many parameters and results.
	Layout  reflect.Type
	Methods int // the most that it will ever have
}

// pinned keeps alive all that descriptors point to, since the collector does not look inside them.
var pinned struct {
	sync.Mutex
	values []any
}

func pin(values ...any) {
	pinned.Lock()
	defer pinned.Unlock()
	pinned.values = append(pinned.values, values...)
}

// Declare makes a type that other types may be built from at once. It has values only after Define.
func Declare(spec Spec) *Type {
	t := &Type{value: allocate(spec), room: spec.Methods}
	t.pointer = allocate(Spec{Text: "*" + spec.Text, PkgPath: spec.PkgPath, Layout: reflect.TypeFor[*byte](), Methods: spec.Methods})
	(*elemType)(unsafe.Pointer(t.pointer)).elem = t.value
	t.value.pointerTo = register(unsafe.Pointer(t.pointer))
	return t
}

// Reflect returns the type as package reflect knows it.
func (t *Type) Reflect() reflect.Type { return t.value.reflected() }

// Define gives the type its underlying type.
func (t *Type) Define(underlying reflect.Type) { copyDescriptor(t.value, underlying) }

func allocate(spec Spec) *header {
	const word = unsafe.Sizeof(uintptr(0))
	methodsAt := unsafe.Sizeof(uncommon{}) + uintptr(parameterCount(spec.Layout))*word
	size := descriptorSize(spec.Layout.Kind()) + methodsAt + uintptr(spec.Methods)*unsafe.Sizeof(method{})
	memory := make([]uintptr, size/word+1)
	pin(memory)

	h := (*header)(unsafe.Pointer(&memory[0]))
	hash := fnv.New32a()
	fmt.Fprintf(hash, "%p", h) // not the text: types of one name would collide in the runtime's table of itabs
	h.hash, h.text, h.flags = hash.Sum32(), textOffset(spec.Text), flagUncommon
	if spec.Named {
		h.flags |= flagNamed
	}
	copyDescriptor(h, spec.Layout)
	*h.uncommon() = uncommon{pkgPath: textOffset(spec.PkgPath), methodsAt: uint32(methodsAt)}
	return h
}

func parameterCount(t reflect.Type) int {
	if t.Kind() != reflect.Func {
		return 0
	}
	return t.NumIn() + t.NumOut()
}

// copyDescriptor makes h describe the same memory as t, and leaves its identity alone.
func copyDescriptor(h *header, t reflect.Type) {
	const identityFlags = flagUncommon | flagExtraStar | flagNamed
	pin(t)
	old, size := *h, descriptorSize(t.Kind())
	copy(unsafe.Slice((*byte)(unsafe.Pointer(h)), size), unsafe.Slice((*byte)(unsafe.Pointer(headerOf(t))), size))
	h.hash, h.text, h.pointerTo = old.hash, old.text, old.pointerTo
	h.flags = h.flags&^identityFlags | old.flags&identityFlags

	if t.Kind() == reflect.Interface {
		// The offsets in a compiled interface mean something only from where it lies.
		var methods []Method
		for m := range t.Methods() {
			methods = append(methods, Method{Name: m.Name, Signature: m.Type})
		}
		setInterfaceMethods(h, methods)
	}
	if n := parameterCount(t); n > 0 {
		parameters := unsafe.Slice((**header)(unsafe.Add(unsafe.Pointer(h.uncommon()), unsafe.Sizeof(uncommon{}))), n)
		for i := range t.NumIn() {
			parameters[i] = headerOf(t.In(i))
		}
		for i := range t.NumOut() {
			parameters[t.NumIn()+i] = headerOf(t.Out(i))
		}
	}
}

// Struct is reflect.StructOf for fields of which some are embedded. It promotes no method, but has
// room for the given number.
func Struct(pkgPath string, fields []reflect.StructField, methods int) *Type {
	plain := make([]reflect.StructField, len(fields))
	for i, field := range fields {
		plain[i] = field
		plain[i].Anonymous = false
	}
	layout := reflect.StructOf(plain)
	text := layout.String()
	made := make([]structField, len(fields))
	for i, field := range fields {
		made[i] = structField{identifier(field.Name, string(field.Tag), field.Anonymous), headerOf(field.Type), layout.Field(i).Offset}
		if field.Anonymous {
			text = strings.Replace(text, " "+field.Name+" "+field.Type.String(), " "+field.Type.String(), 1)
		}
	}
	pin(made)
	t := Declare(Spec{Text: text, Layout: layout, PkgPath: pkgPath, Methods: methods})
	(*structType)(unsafe.Pointer(t.value)).fields = made
	return t
}

// Interface returns an unnamed interface type. It uses only the methods' names and signatures.
func Interface(pkgPath string, methods []Method) reflect.Type {
	var texts []string
	for _, m := range sorted(methods) {
		texts = append(texts, m.Name+strings.TrimPrefix(m.Signature.String(), "func"))
	}
	h := allocate(Spec{Text: "interface { " + strings.Join(texts, "; ") + " }", Layout: reflect.TypeFor[error]()})
	path := encodeName(pkgPath, "", 0)
	pin(path)
	(*interfaceType)(unsafe.Pointer(h)).pkgPath = path
	setInterfaceMethods(h, methods)
	return h.reflected()
}

func setInterfaceMethods(h *header, methods []Method) {
	var made []interfaceMethod
	for _, m := range sorted(methods) {
		made = append(made, interfaceMethod{nameOffset(m.Name), typeOffset(m.Signature)})
	}
	pin(made)
	(*interfaceType)(unsafe.Pointer(h)).methods = made
}
