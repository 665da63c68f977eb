package cpu

import (
	"cmp"

	"github.com/xrepl-go/xrepl/internal/cpu/fft"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// quickFourier is the most points whose transform takes no longer than handing it to the queue's goroutine.
const quickFourier = 1 << 10

// fourierScratch returns the bytes that the transform's most demanding axis needs.
func fourierScratch(r device.Fourier) (bytes int64) {
	for _, n := range r.Lengths {
		bytes = max(bytes, int64(fft.Work(max(n, 1))*kernel.Complex128.Size()))
	}
	return bytes
}

func (d *cpuDevice) fourier(r device.Fourier, scratch device.Buffer) error {
	inSpan, outSpan := r.Spans()
	in, errIn := d.memory.span(inSpan)
	out, errOut := d.memory.span(outSpan)
	work, errWork := d.memory.span(device.Span{Buffer: scratch, Bytes: fourierScratch(r)})
	if err := cmp.Or(errIn, errOut, errWork); err != nil {
		return err
	}
	from, to := complexSignal(in, r.Type), complexSignal(out, r.Type)
	switch r.Kind {
	case device.FromReal:
		from, to = realSignal(in, r.Type), fft.Halves{Stored: to, N: r.Lengths[0]}
	case device.ToReal:
		from, to = fft.Halves{Stored: from, N: r.Lengths[0]}, realSignal(out, r.Type)
	}
	backward, inner := r.Kind == device.Backward || r.Kind == device.ToReal, r.Inner
	for i := len(r.Lengths) - 1; i >= 0; i-- {
		axis := fft.Axis{Outer: r.Points() / inner / r.Lengths[i], N: r.Lengths[i], Inner: inner}
		if err := axis.Transform(from, to, backward, elements[complex128](start(work), len(work)/16), parallel); err != nil {
			return err
		}
		from, inner = to, inner*axis.N
	}
	return nil
}

func complexSignal(data []byte, t kernel.DType) fft.Signal {
	if t == kernel.Complex64 {
		return fft.Complex[complex64](elements[complex64](start(data), len(data)/8))
	}
	return fft.Complex[complex128](elements[complex128](start(data), len(data)/16))
}

// realSignal returns values of the precision of the complex dtype t.
func realSignal(data []byte, t kernel.DType) fft.Signal {
	if t == kernel.Complex64 {
		return fft.Real[float32](elements[float32](start(data), len(data)/4))
	}
	return fft.Real[float64](elements[float64](start(data), len(data)/8))
}
