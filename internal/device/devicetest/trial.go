package devicetest

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// trial is a launch on device 0 whose boxes all write one array.
type trial struct {
	name   string
	launch device.Launch
	output *array
}

func (r *rig) newTrial(name string, p *kernel.Program, boxes ...device.Box) *trial {
	out := boxes[0].Operands[kernel.Output]
	return &trial{name, device.Launch{Program: p, Boxes: boxes}, r.arrays[handle{out.Device, out.Buffer}]}
}

func (r *rig) compile(trials []*trial) {
	errs, slots := make([]error, len(trials)), make(chan struct{}, runtime.GOMAXPROCS(0))
	var compiling sync.WaitGroup
	for i, t := range trials {
		slots <- struct{}{}
		compiling.Go(func() {
			if _, err := r.devices[0].Compile(&t.launch); err != nil {
				errs[i] = fmt.Errorf("%s: %w", t.name, err)
			}
			<-slots
		})
	}
	compiling.Wait()
	r.must(errors.Join(errs...))
}

// check runs the trials, and compares the whole of each output, written or not, with the reference.
func (r *rig) check(trials ...*trial) {
	r.Helper()
	r.compile(trials)
	for _, t := range trials {
		r.devices[0].Launch(&t.launch)
		r.simulate(&t.launch)
		got := r.download(t.output)
		if bytes.Equal(got, t.output.mirror) {
			continue
		}
		// The sign of a complex product's zero depends on the order of its factors.
		anyZero := t.launch.Program.Statement.Action == kernel.Reduce
		for i := range t.output.len() {
			g, w := kernel.ScalarAt(got, t.output.dtype, i), t.output.at(i)
			if !Same(g, w) && (!anyZero || g.Type.Kind() != kernel.KindComplex || g.Complex128() != w.Complex128()) {
				r.Errorf("%s: element %d is %v, want %v; first of %d boxes: %+v", t.name, i, g, w, len(t.launch.Boxes), t.launch.Boxes[0])
				break
			}
		}
	}
}

// apply adds an op to a program. The suite only asks for what the table defines.
func apply(b *kernel.Builder, op *kernel.Op, args ...kernel.Ref) kernel.Ref {
	types := make([]kernel.DType, len(args))
	for i, arg := range args {
		types[i] = b.Type(arg)
	}
	sig, err := op.Resolve(types...)
	if err != nil {
		panic(fmt.Sprint(op, " ", err))
	}
	return b.Apply(op, sig, args...)
}
