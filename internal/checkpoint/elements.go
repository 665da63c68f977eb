package checkpoint

import (
	"io"
	"slices"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// NumPy has no bfloat16, so that is stored as the float32 whose upper half it is. A cast would not do: it changes NaNs.

func storedAs(t kernel.DType) kernel.DType {
	if t == kernel.BFloat16 {
		return kernel.Float32
	}
	return t
}

// writeArray adds an array as a .npy member. That leaves no copy, and counts as no traffic.
func (w *archiveWriter) writeArray(op *engine.Op, name string, a *engine.Array) error {
	member, err := w.begin(name, arrayfile.NPYHeader(storedAs(a.DType()), a.Shape()))
	if err != nil {
		return err
	}
	var wide []byte
	return op.Stream(a, exchange.Glance, nil, func(_ int, slab []byte) error {
		if a.DType() == kernel.BFloat16 {
			wide = wide[:0]
			for half := range slices.Chunk(slab, 2) {
				wide = append(wide, 0, 0, half[0], half[1])
			}
			slab = wide
		}
		_, err := member.Write(slab)
		return err
	})
}

// readArray lends use the elements of a .npy member, which must have that dtype and shape.
func (a archive) readArray(name string, t kernel.DType, shape []int, use func(elements io.Reader) error) error {
	return a.read(name, func(member io.Reader, size int64) error {
		found, elements, err := arrayfile.ReadNPY(member, size)
		switch {
		case err != nil:
			return damaged("member %.80q: %w", name, err)
		case found.DType != storedAs(t) || !slices.Equal(found.Shape, shape) || found.Fortran:
			return damaged("member %.80q is not the %s%v that the manifest says", name, t, shape)
		case t == kernel.BFloat16:
			return use(&upperHalves{floats: elements})
		}
		return use(elements)
	})
}

// upperHalves reads float32 as bfloat16, in whole elements.
type upperHalves struct {
	floats io.Reader
	wide   []byte
}

func (r *upperHalves) Read(p []byte) (int, error) {
	r.wide = bytesize.Buffer(r.wide, 2*len(p))
	n, err := io.ReadFull(r.floats, r.wide)
	for i := range n / 4 {
		p[2*i], p[2*i+1] = r.wide[4*i+2], r.wide[4*i+3]
	}
	return n / 2, err
}

func dtypeNamed(name string) (kernel.DType, error) {
	if t, ok := kernel.DTypeNamed(name); ok {
		return t, nil
	}
	return 0, damaged("%.40q is no dtype", name)
}

var modeNames = map[engine.Mode]string{
	engine.Replica:                  "replica",
	engine.PartialMode(kernel.Sum):  "sum",
	engine.PartialMode(kernel.Prod): "prod",
	engine.PartialMode(kernel.Min):  "min",
	engine.PartialMode(kernel.Max):  "max",
}

func modeNamed(name string) (engine.Mode, error) {
	for mode, own := range modeNames {
		if own == name {
			return mode, nil
		}
	}
	return 0, damaged("%.40q is no mode", name)
}
