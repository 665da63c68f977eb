package xarray_test

import (
	"fmt"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// BenchmarkSmallOperations times the host's share of an operation: the arrays are too small to matter.
func BenchmarkSmallOperations(b *testing.B) {
	for _, devices := range []int{1, 4, 64} {
		on(b, devices, 0)
		a := xp.Rand(1024, xp.Float32).Eval()
		run := func(name string, operation func()) {
			b.Run(fmt.Sprintf("%s/%d devices", name, devices), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					operation()
				}
				xp.Sync()
			})
		}
		run("a+a", func() { a.Add(a).Eval() })
		run("stencil", func() { a.Slice("1:-1").Set(a.Slice(":-2").Add(a.Slice("2:")).Div(2)) })
		run("element", func() { a.Slice(7).Set(a.Slice(6).Add(1)) })
		run("sum", func() { a.Sum().Float() })
	}
}
