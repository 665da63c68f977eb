package devicetest

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// testFourier has more shapes than a GPU keeps plans for.
func testFourier(r *rig) {
	shape := func(outer, inner int, lengths ...int) device.Fourier {
		return device.Fourier{Outer: outer, Inner: inner, Lengths: lengths}
	}
	for i, f := range []device.Fourier{
		shape(1, 1, 2), shape(3, 1, 7), shape(70, 1, 60), shape(2, 1, 131), shape(1, 1, 1<<15), shape(2, 1, 10_007),
		shape(1, 37, 12), shape(3, 5, 9), shape(2, 1, 6, 5), shape(1, 1, 8, 3, 4), shape(2, 3, 4, 5),
	} {
		for j, t := range []kernel.DType{kernel.Complex64, kernel.Complex128} {
			for f.Kind, f.Type = device.Forward, t; f.Kind <= device.ToReal; f.Kind++ {
				if f.Kind <= device.Backward || f.Inner == 1 && len(f.Lengths) == 1 {
					r.checkFourier(f, f.Kind <= device.Backward && (i+j+int(f.Kind))%2 == 0)
				}
			}
		}
	}
	if _, _, err := r.devices[0].Prepare(device.Fourier{Type: kernel.Complex64, Outer: 1, Inner: 1, Lengths: []int{1}}); err == nil {
		r.Error("a transform of length 1 is accepted")
	}
}

func (r *rig) checkFourier(f device.Fourier, inPlace bool) {
	part, epsilon := kernel.Float64, 0x1p-52
	if f.Type == kernel.Complex64 {
		part, epsilon = kernel.Float32, 0x1p-23
	}
	inType, outType, n := f.Type, f.Type, f.Lengths[0]
	switch f.Kind {
	case device.FromReal:
		inType = part
	case device.ToReal:
		outType = part
	}
	inSpan, outSpan := f.Spans()
	in := r.generate(inType, int(inSpan.Bytes)/inType.Size(), func(i int) kernel.Scalar {
		z := complex(r.random.NormFloat64(), r.random.NormFloat64())
		if k := i % (n/2 + 1); f.Kind == device.FromReal || f.Kind == device.ToReal && (k == 0 || 2*k == n) {
			return kernel.Float(real(z))
		}
		return kernel.Complex(z)
	})
	out := in
	if !inPlace {
		out = r.upload(0, outType, r.noise(int(outSpan.Bytes)))
	}
	f.In, f.Out = in.buffer, out.buffer
	r.call(f)
	got, what := r.download(out), fmt.Sprintf("%+v", f)
	bound := (50*epsilon + 1e-13) * math.Sqrt(float64(f.Points()/f.Outer/f.Inner)) // the plain sum errs too
	for _, i := range []int{0, out.len() - 1, r.between(0, out.len()-1), r.between(0, out.len()-1), r.between(0, out.len()-1)} {
		if g, w := kernel.ScalarAt(got, outType, i).Complex128(), fourierSum(f, in, i); !(cmplx.Abs(g-w) <= bound) {
			r.Fatalf("%s: element %d is %v, want %v", what, i, g, w)
		}
	}
	if !inPlace && f.Kind != device.ToReal {
		r.expectBytes("the input of "+what, in)
	}
}

// fourierSum returns one element of a transform's output, by its definition.
func fourierSum(f device.Fourier, in *array, at int) (sum complex128) {
	points, sign := f.Points()/f.Outer/f.Inner, -1.0
	half := points/2 + 1
	if f.Kind == device.FromReal {
		at = at/half*points + at%half
	} else if f.Kind != device.Forward {
		sign = 1
	}
	outer, inner := at/f.Inner/points, at%f.Inner
	for point := range points {
		turns, j, k := 0.0, point, at/f.Inner
		for axis := len(f.Lengths) - 1; axis >= 0; axis-- {
			n := f.Lengths[axis]
			turns, j, k = turns+float64(j%n*(k%n)%n)/float64(n), j/n, k/n
		}
		var z complex128
		switch {
		case f.Kind != device.ToReal:
			z = in.at((outer*points+point)*f.Inner + inner).Complex128()
		case point < half:
			z = in.at(outer*half + point).Complex128()
		default:
			z = cmplx.Conj(in.at(outer*half + points - point).Complex128())
		}
		sum += z * cmplx.Rect(1, sign*2*math.Pi*turns)
	}
	return sum
}
