package xarray_test

import (
	"fmt"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// BenchmarkLaunch times what a launch costs beside its threads.
func BenchmarkLaunch(b *testing.B) {
	const n = 1024
	for _, devices := range []int{1, 4} {
		on(b, devices, 0)
		x, y, index := xp.Ones(n).Eval(), xp.Ones(n).Eval(), xp.Arange(n).Eval()
		for _, c := range []struct {
			name   string
			launch func()
		}{
			{"Map", func() { xp.Map(func(x, y float64) float64 { return x + y }, x, y).Eval() }},
			{"For", func() { xp.For(n, func(i int, y, x []float64, a float64) { y[i] += a * x[i] }, y, x, 2) }},
			{"halos", func() {
				xp.For(n-2, func(i int, y, x []float64) { y[i+1] = (x[i] + x[i+2]) / 2 }, y, x)
				x, y = y, x
			}},
			{"verdict", func() { xp.For(n, func(i int, y, x []float64, at []int) { y[i] = x[at[i]] }, y, x, index) }},
		} {
			b.Run(fmt.Sprintf("%s/%d devices", c.name, devices), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					c.launch()
				}
				xp.Sync()
			})
		}
	}
}

// BenchmarkLayouts times kernels over arrays that lie alike. The stencil's halos are fetched anew each time.
func BenchmarkLayouts(b *testing.B) {
	const w = 2048
	on(b, 4, 0)
	for _, layout := range []xp.Layout{xp.Split(0), xp.Split(1), xp.Split(0, 1), xp.Cyclic(0, 1), xp.Cyclic(1, 1), xp.Cyclic(0, 8), xp.Cyclic(1, 64)} {
		x, y := xp.Ones(w, w, xp.Float32, layout).Eval(), xp.Ones(w, w, xp.Float32, layout).Eval()
		for name, f := range map[string]any{"saxpy": func(i int, y, x []float32, a int) { y[i] -= x[i] / float32(a) }, "stencil": laplace} {
			b.Run(fmt.Sprint(name, "/", layout), func(b *testing.B) {
				for b.Loop() {
					xp.For(w*w, f, y, x, w)
					xp.Sync()
					x, y = y, x
				}
			})
		}
	}
}
