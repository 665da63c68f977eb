package exchange

import (
	"math"
	"math/bits"
	"reflect"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// What the journal assumes of a GPU's memory.
const (
	sector     = 64       // the fewest bytes that it reads or writes
	cacheBytes = 32 << 20 // indices within so many bytes cost each sector once at most
)

// demandOf returns the entry of a launch, with what it asks of memory and arithmetic.
func demandOf(l *device.Launch) Entry {
	p := l.Program
	e := Entry{program: p, Precision: kernel.Float32}
	operations := 0
	if p.Statement.Action == kernel.Reduce {
		operations++
	}
	for _, n := range p.Nodes {
		if n.Form == kernel.Apply || n.Form == kernel.Call {
			if operations++; precisionOf(n.Type) == kernel.Float64 {
				e.Precision = kernel.Float64
			}
		}
	}
	for i := range l.Boxes {
		box := &l.Boxes[i]
		e.Arithmetic += float64(operations) * float64(box.Points())
		out := reachOf(box, kernel.Output, p.Type, p.Statement.Action == kernel.Scatter)
		if out.addTo(&e.Written, &e.Wasted); p.Statement.Fold {
			out.addTo(&e.Read, &e.Wasted)
		}
		e.addReads(box)
	}
	return e
}

// addReads adds the inputs of a box. Caches serve those that overlap in one buffer, such as a stencil's, so no byte counts twice.
func (e *Entry) addReads(box *device.Box) {
	reaches := make([]reach, 0, 8)
nodes:
	for _, n := range e.program.Nodes {
		if n.Form != kernel.Load && n.Form != kernel.Gather {
			continue
		}
		r := reachOf(box, int(n.Slot), n.Type, n.Form == kernel.Gather)
		for i, o := range reaches {
			if o.buffer == r.buffer && o.low < r.high && r.low < o.high {
				reaches[i] = reach{r.buffer, min(o.low, r.low), max(o.high, r.high), o.used + r.used, o.touched + r.touched, o.random || r.random}
				continue nodes
			}
		}
		reaches = append(reaches, r)
	}
	for _, r := range reaches {
		r.addTo(&e.Read, &e.Wasted)
	}
}

// reach is the bytes of a buffer that a box comes to: used ones of its elements, in touched ones of whole sectors, from low up to high.
type reach struct {
	buffer
	low, high, used, touched int
	random                   bool // by indices, among more bytes than a cache holds
}

func reachOf(box *device.Box, slot int, t kernel.DType, indexed bool) reach {
	a, size := &box.Operands[slot], t.Size()
	low, high, elements := a.Offset, a.Offset+1, 1
	gap, line := sector, 1 // the bytes between neighbours along the densest axis, and how many they are
	for axis, length := range box.Shape {
		stride := a.Strides[axis]
		low, high = low+min(stride, 0)*(length-1), high+max(stride, 0)*(length-1)
		if stride == 0 || length == 1 {
			continue
		}
		if elements *= length; max(stride, -stride)*size < gap {
			gap, line = max(stride, -stride)*size, length
		}
	}
	if indexed {
		far := a.Pitch * max(a.Limit-1, 0)
		low, high, elements = low+min(far, 0), high+max(far, 0), box.Points()
	}
	touched := elements / line * max(line*gap, sector)
	return reach{buffer{a.Device, a.Buffer}, low * size, high * size, elements * size, touched, indexed && (high-low)*size > cacheBytes}
}

func (r reach) addTo(used, wasted *int64) {
	if !r.random {
		r.used, r.touched = min(r.used, r.high-r.low), min(r.touched, r.high-r.low)
	}
	*used, *wasted = *used+int64(r.used), *wasted+int64(r.touched-r.used)
}

func precisionOf(t kernel.DType) kernel.DType {
	switch {
	case t.IsHalf():
		return kernel.Float16
	case t == kernel.Float64 || t == kernel.Complex128:
		return kernel.Float64
	}
	return kernel.Float32
}

// demandOfRoutine is demandOf for a routine, by the passes over memory that its usual algorithm makes.
func demandOfRoutine(routine device.Routine) Entry {
	e := Entry{name: reflect.TypeOf(routine).Name(), Precision: kernel.Float32}
	var read, written int
	switch r := routine.(type) {
	case device.Gather:
		return demandOf(r.Launch)
	case device.Mark:
		e = demandOf(&device.Launch{Program: r.Program, Boxes: []device.Box{r.Box()}})
		read, written = int(e.Read), (r.N+7)/8
	case device.Compact:
		read, written = (r.N+7)/8, r.Count*r.Type.Size()
		if r.In != 0 {
			read, e.Wasted = read+written, int64(min(r.Count*sector, r.N*r.Type.Size())-written)
		}
	case device.Gemm:
		read, written = r.Batch*(r.M+r.N)*r.K*r.Type.Size(), r.Batch*r.M*r.N*r.OutType.Size()
		e.name, e.Precision, e.Arithmetic = "MatMul", precisionOf(r.Type), 2*float64(r.Batch)*float64(r.M)*float64(r.N)*float64(r.K)
		if r.Type.Kind() == kernel.KindComplex {
			e.Arithmetic *= 4
		}
		if r.Add {
			read += written
		}
	case device.Fourier: // a pass for each axis
		in, out := r.Spans()
		read, written = int(in.Bytes)*len(r.Lengths), int(out.Bytes)*len(r.Lengths)
		e.name, e.Precision, e.Arithmetic = "FFT", precisionOf(r.Type), 5*float64(r.Points())*math.Log2(float64(r.Points()/r.Outer/r.Inner))
	case device.Sort: // a pass for each byte of a key after one that counts, or one for each level of a merge
		keys, payload := r.Bytes()
		written = r.KeyType.Size() * (keys + payload)
		if read = written + keys; r.Runs != nil {
			written = max(bits.Len(uint(len(r.Runs)-1)), 1) * (keys + payload)
			read = written
		}
	case device.Scan:
		read = r.Outer * r.Length * r.Inner * r.Type.Size()
		written = read
	case device.Extreme:
		read, written = r.Outer*r.Length*r.Inner*r.Type.Size(), r.Outer*r.Inner*8
	case device.Search:
		read, written = (r.N+min(r.Length, r.N*bits.Len(uint(r.Length))))*r.Type.Size(), r.N*8
	case device.Bucket: // a pass that counts, and one that places
		read, written = 2*r.N*r.Type.Size(), r.N*r.Type.Size()
		if r.Ordinals != 0 {
			written *= 2
		}
	case device.KeepLast:
		read, written = 2*r.N*r.KeyType.Size(), r.N*r.KeyType.Size()
	case device.Accumulate:
		read, written = r.N*8, r.Outer*min(r.N, r.Rows)*r.Inner*r.Type.Size()
		if r.Values != 0 {
			read += r.Outer * r.N * r.Inner * r.Type.Size()
		}
	case device.Threads:
		e.name = "kernel " + r.Kernel.Name
		read, written = windowsOf(r)
	}
	e.Read, e.Written = int64(read), int64(written)
	return e
}

// windowsOf returns the bytes that a user's kernel may read and write.
func windowsOf(r device.Threads) (read, written int) {
	for _, part := range r.Parts {
		for i, w := range part.Windows {
			use, bytes := r.Kernel.Uses[i], w.Elements.Len()*r.Kernel.Arrays[i].DType.Size()
			if use.Loaded || use.Added {
				read += bytes
			}
			if use.Stored || use.Added {
				written += bytes
			}
		}
	}
	return read, written
}
