package cufft

import (
	"cmp"
	"fmt"
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/dynlib"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The values of cufftType.
const (
	c2c, r2c, c2r = 0x29, 0x2a, 0x2c
	z2z, d2z, z2d = 0x69, 0x6a, 0x6c
)

type library struct {
	create, autoAllocate, makePlan, setStream, setWorkArea, destroy dynlib.Function
	execute                                                         map[int]*dynlib.Function // by cufftType
}

var loaded struct {
	sync.Mutex
	*library
}

func load(driverVersion int) (*library, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.library != nil {
		return loaded.library, nil
	}
	l := &library{execute: map[int]*dynlib.Function{c2c: {}, r2c: {}, c2r: {}, z2z: {}, d2z: {}, z2d: {}}}
	if err := dynlib.CuFFT.Load(driverVersion, map[string]*dynlib.Function{
		"cufftCreate": &l.create, "cufftSetAutoAllocation": &l.autoAllocate, "cufftMakePlanMany64": &l.makePlan,
		"cufftSetStream": &l.setStream, "cufftSetWorkArea": &l.setWorkArea, "cufftDestroy": &l.destroy,
		"cufftExecC2C": l.execute[c2c], "cufftExecR2C": l.execute[r2c], "cufftExecC2R": l.execute[c2r],
		"cufftExecZ2Z": l.execute[z2z], "cufftExecD2Z": l.execute[d2z], "cufftExecZ2D": l.execute[z2d],
	}); err != nil {
		return nil, err
	}
	loaded.library = l
	return l, nil
}

var causes = map[int]string{
	0x1: "invalid plan", 0x2: "out of memory", 0x3: "invalid type", 0x4: "invalid value", 0x5: "internal error",
	0x6: "execution failed", 0x7: "setup failed", 0x8: "invalid size", 0x9: "unaligned data", 0xb: "invalid device",
	0xd: "no work area", 0xe: "not implemented", 0x10: "not supported", 0x11: "a library that it needs is missing",
	0x12: "NVRTC failed", 0x13: "nvJitLink failed",
}

// call calls a function that returns a cufftResult.
//
//go:uintptrescapes
func call(f *dynlib.Function, args ...uintptr) error {
	if result := f.Call(args...); result != 0 {
		return fmt.Errorf("%s: %s (%d)", f.Name, cmp.Or(causes[result], "error"), result)
	}
	return nil
}

// Shape is what the transforms that can share a plan have in common.
type Shape struct {
	kind, rank int
	lengths    [device.MaxFourierAxes]int64
	// A plan has one axis of batches. Those are the outer lines, or if the stride is not 1 the inner ones.
	batch, stride int
}

// ShapeOf returns the shape of a valid transform.
func ShapeOf(r device.Fourier) Shape {
	s := Shape{kind: [...]int{c2c, c2c, r2c, c2r}[r.Kind], rank: len(r.Lengths), batch: r.Outer, stride: r.Inner}
	if r.Type == kernel.Complex128 {
		s.kind += z2z - c2c
	}
	if r.Inner > 1 {
		s.batch = r.Inner
	}
	for i, n := range r.Lengths {
		s.lengths[i] = int64(n)
	}
	return s
}

// Plan carries out the transforms of one shape on one stream.
type Plan struct {
	Work    int64 // bytes
	library *library
	handle  int32
	kind    int
}

// NewPlan makes a plan in the current context.
func NewPlan(driverVersion int, s Shape, stream driver.Stream) (*Plan, error) {
	l, err := load(driverVersion)
	if err != nil {
		return nil, err
	}
	p := &Plan{library: l, kind: s.kind}
	if err := call(&l.create, uintptr(unsafe.Pointer(&p.handle))); err != nil {
		return nil, err
	}
	if err := p.make(s, stream); err != nil {
		return nil, cmp.Or(err, p.Destroy())
	}
	return p, nil
}

func (p *Plan) make(s Shape, stream driver.Stream) error {
	l, handle := p.library, uintptr(p.handle)
	if err := call(&l.autoAllocate, handle, 0); err != nil {
		return err
	}
	// Without an embedding the batches lie one after another, and strides and distances are ignored.
	var embedding *int64
	if s.stride > 1 {
		embedding = &s.lengths[0]
	}
	if err := call(&l.makePlan, handle, uintptr(s.rank), uintptr(unsafe.Pointer(&s.lengths[0])),
		uintptr(unsafe.Pointer(embedding)), uintptr(s.stride), 1,
		uintptr(unsafe.Pointer(embedding)), uintptr(s.stride), 1,
		uintptr(s.kind), uintptr(s.batch), uintptr(unsafe.Pointer(&p.Work))); err != nil {
		return err
	}
	return call(&l.setStream, handle, uintptr(stream))
}

// Execute queues a transform of the plan's shape. Its buffers are addresses on the GPU.
func (p *Plan) Execute(r device.Fourier, work driver.Address) (err error) {
	handle, execute := uintptr(p.handle), p.library.execute[p.kind]
	if p.Work > 0 {
		err = call(&p.library.setWorkArea, handle, uintptr(work))
	}
	slabs, direction := 1, -1
	if r.Inner > 1 {
		slabs = r.Outer
	}
	if r.Kind == device.Backward {
		direction = 1
	}
	for i := 0; i < slabs && err == nil; i++ {
		offset := uintptr(r.Points() / slabs * i * r.Type.Size())
		// The real kinds have no direction, and C's calling conventions let them ignore it.
		err = call(execute, handle, uintptr(r.In)+offset, uintptr(r.Out)+offset, uintptr(direction))
	}
	return err
}

// Destroy frees the plan, whose executions must have ended.
func (p *Plan) Destroy() error { return call(&p.library.destroy, uintptr(p.handle)) }
