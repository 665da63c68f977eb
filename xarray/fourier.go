package xarray

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/algo/fourier"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// FFT returns the discrete Fourier transform over the axes, or over all, as numpy.fft.fftn does. Any
// length from 1 will do. Complex64, Float32 and the 16-bit floats give Complex64, and the others Complex128.
// Axes that are whole on each device move nothing, and the result lies as a does. After a split axis,
// it may be split along another.
//
// Unlike NumPy, it refuses an axis that is named twice, as do IFFT, RFFT and IRFFT.
func (a *Array) FFT(axes ...int) *Array { return a.fourier("FFT", device.Forward, axes) }

// IFFT is the inverse of FFT, as numpy.fft.ifftn is: it divides by the lengths of the axes.
func (a *Array) IFFT(axes ...int) *Array { return a.fourier("IFFT", device.Backward, axes) }

func (a *Array) fourier(name string, kind device.FourierKind, axes []int) *Array {
	inner := a.inner(name)
	return produce(name, func(op *engine.Op) (*engine.Array, error) { return fourier.Complex(op, inner, kind, axes) })
}

// RFFT is FFT for real values, as numpy.fft.rfftn is. Along the last of the axes it keeps the first
// n/2+1 of n values, of which the rest are conjugates.
func (a *Array) RFFT(axes ...int) *Array {
	inner := a.inner("RFFT")
	return produce("RFFT", func(op *engine.Op) (*engine.Array, error) { return fourier.FromReal(op, inner, axes) })
}

// IRFFT is the inverse of RFFT, as numpy.fft.irfftn is. The last of the axes gets length n, for which
// a is cut or padded with zeros to n/2+1 values. Imaginary parts that no real values could give are ignored.
//
// Unlike NumPy, it has no default for n, and refuses a last axis of length 0.
func (a *Array) IRFFT(n int, axes ...int) *Array {
	inner := a.inner("IRFFT")
	return produce("IRFFT", func(op *engine.Op) (*engine.Array, error) { return fourier.ToReal(op, inner, n, axes) })
}

// FFTFreq returns the frequency of each value of an FFT of n samples that lie spacing apart, in cycles
// per unit, as numpy.fft.fftfreq does. The spec may give a DType, by default Float64, and a Layout.
func FFTFreq(n int, spacing float64, spec ...any) *Array {
	s := parseSpec("FFTFreq", spec, false)
	switch {
	case s.hasDimensions():
		check("FFTFreq", fmt.Errorf("the length is %d, so the spec takes only a DType and a Layout", n))
	case n < 1:
		check("FFTFreq", fmt.Errorf("n is %d, but a transform takes at least 1 point", n))
	case spacing == 0:
		check("FFTFreq", fmt.Errorf("the spacing of the %d samples is 0", n))
	}
	return s.create("FFTFreq", []int{n}, kernel.Float64, func(op *engine.Op, f engine.Form) (*engine.Array, error) {
		return fourier.Frequencies(op, f, spacing)
	})
}
