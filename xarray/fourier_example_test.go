package xarray_test

import (
	"fmt"
	"math"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleArray_FFT() {
	a := xp.From([][]float64{{1, 0, 0, 0}, {1, 1, 1, 1}, {1, 0, -1, 0}, {1, -1, 1, -1}})
	fmt.Println(a.FFT(1).Abs().Float64s())
	fmt.Println(a.Layout(), a.FFT(1).Layout(), a.FFT().Layout())
	// Output:
	// [1 1 1 1 4 0 0 0 0 2 0 2 0 0 4 0]
	// split(0) split(0) split(1)
}

func ExampleArray_IRFFT() {
	x := xp.Arange(8).Mul(2 * math.Pi / 8)
	slope := x.Sin().RFFT().Mul(xp.Arange(5)).Mul(1i).IRFFT(8)
	fmt.Println(xp.AllClose(slope, x.Cos()))
	// Output: true
}

func ExampleFFTFreq() {
	fmt.Println(xp.FFTFreq(4, 0.5).Float64s(), xp.FFTFreq(5, 0.1).Float64s())
	// Output: [0 0.5 -1 -0.5] [0 2 4 -4 -2]
}
