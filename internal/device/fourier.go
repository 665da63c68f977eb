package device

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// FourierKind says which way a Fourier transform goes. None divides by the length.
type FourierKind uint8

// The kinds. A half spectrum is the first n/2+1 complex values of the transform of n real ones.
const (
	Forward  FourierKind = iota // with the roots exp(-2πi·jk/n)
	Backward                    // with their conjugates
	FromReal                    // Forward, from real values to a half spectrum
	ToReal                      // Backward, from a half spectrum to real values
)

// MaxFourierAxes is the most axes that one Fourier routine transforms.
const MaxFourierAxes = 3

// Fourier transforms the middle axes of a row-major array of shape [Outer, Lengths..., Inner].
//
// Forward and Backward may have In equal to Out. The real kinds may not; they take one length, that of the
// real values, and an Inner of 1. ToReal may overwrite In, whose first value, and last if the length is
// even, must be real. The other kinds leave In alone.
type Fourier struct {
	Kind         FourierKind
	Type         kernel.DType // of the complex values: Complex64 or Complex128
	Outer, Inner int          // more than zero
	Lengths      []int        // each more than one
	In, Out      Buffer
}

func (Fourier) routine() {}

// Check refuses arguments that break the rules above.
func (f Fourier) Check() error {
	valid := f.Kind <= ToReal && f.Type.Kind() == kernel.KindComplex && f.Outer > 0 && f.Inner > 0 &&
		len(f.Lengths) > 0 && len(f.Lengths) <= MaxFourierAxes && slices.Min(f.Lengths) > 1
	if !valid || f.Kind >= FromReal && (len(f.Lengths) > 1 || f.Inner > 1 || f.In == f.Out) {
		return fmt.Errorf("no device takes the Fourier transform %+v", f)
	}
	return nil
}

// Points returns the number of values that are transformed, counting a half spectrum as a whole one.
func (f Fourier) Points() int {
	points := f.Outer * f.Inner
	for _, n := range f.Lengths {
		points *= n
	}
	return points
}

// Spans returns the memory that is read and that is written.
func (f Fourier) Spans() (in, out Span) {
	whole, half := int64(f.Points()*f.Type.Size()), int64(f.Outer*(f.Lengths[0]/2+1)*f.Type.Size())
	in, out = Span{Buffer: f.In, Bytes: whole}, Span{Buffer: f.Out, Bytes: whole}
	switch f.Kind {
	case FromReal:
		in.Bytes, out.Bytes = whole/2, half
	case ToReal:
		in.Bytes, out.Bytes = half, whole/2
	}
	return in, out
}
