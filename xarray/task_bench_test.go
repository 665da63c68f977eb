package xarray_test

import (
	"fmt"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// BenchmarkTasks times empty tasks. Those that name the array are all spawned before the first may run.
func BenchmarkTasks(b *testing.B) {
	const scatter = 7919 // a prime, so that i*scatter%n visits each index once
	graphs := []struct {
		name    string
		declare func(a *xp.Array, i, n int) xp.TaskOption
	}{
		{"independent", func(*xp.Array, int, int) xp.TaskOption { return xp.TaskOption{} }},
		{"chain", func(a *xp.Array, _, _ int) xp.TaskOption { return xp.InOut(a) }},
		{"readers", func(a *xp.Array, _, _ int) xp.TaskOption { return xp.In(a) }},
		{"slices", func(a *xp.Array, i, _ int) xp.TaskOption { return xp.InOut(a.Slice(xp.R(2*i, 2*i+2))) }},
		{"scattered", func(a *xp.Array, i, n int) xp.TaskOption { return xp.Out(a.Slice(i * scatter % n)) }},
		{"lanes", func(a *xp.Array, i, n int) xp.TaskOption { return xp.Out(a.Slice(xp.R(i, xp.End, n))) }},
		{"slices-then-readers", func(a *xp.Array, i, n int) xp.TaskOption {
			if i < n/2 {
				return xp.Out(a.Slice(i))
			}
			return xp.In(a)
		}},
	}
	for _, graph := range graphs {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(graph.name, "/", n), func(b *testing.B) {
				a := xp.Zeros(2 * n).Eval()
				for b.Loop() {
					_, release := hold(xp.Out(a))
					for i := range n {
						xp.Spawn(idle, graph.declare(a, i, n))
					}
					release()
					finish(b)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/task")
			})
		}
	}
}

// BenchmarkTasksThatMoveSlices times tasks that each take one element of an array to a device, and write it there.
func BenchmarkTasksThatMoveSlices(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				a := xp.Zeros(n).Eval()
				for i := range n {
					own := a.Slice(xp.R(i, i+1))
					xp.Spawn(func(t *xp.Task) { t.Local(own).Set(i) }, xp.InOut(own), xp.Place(i%xp.NumDevices()))
				}
				finish(b)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/task")
		})
	}
}
