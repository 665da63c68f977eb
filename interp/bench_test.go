package interp_test

import (
	"fmt"
	"io"
	"testing"

	yaegi "github.com/traefik/yaegi/interp"

	"github.com/xrepl-go/xrepl/interp"
)

// BenchmarkScalarCode sets one step of some plain loops beside the same under stock yaegi.
func BenchmarkScalarCode(b *testing.B) {
	for _, loop := range []struct{ name, setup, step string }{
		{"arithmetic", "s := 0", "s += i * i % 7"},
		{"slice", "v := make([]float64, 1024)", "v[i&1023] = v[i&511]*0.5 + 1"},
		{"field", "p := &point{}", "p.x += p.y + 1"},
		{"map", "m := map[int]int{}", "m[i&127]++"},
		{"call", "s := 0", "s = next(s)"},
	} {
		program := func(n int) string {
			return fmt.Sprintf(`package main
				type point struct{ x, y float64 }
				func next(n int) int { return n + 1 }
				func main() { %s; for i := 0; i < %d; i++ { %s } }`, loop.setup, n, loop.step)
		}
		b.Run(loop.name+"/xrepl", func(b *testing.B) {
			if err := interp.NewSession(interp.Options{}).RunScript("loop.go", []byte(program(b.N)), nil); err != nil {
				b.Fatal(err)
			}
		})
		b.Run(loop.name+"/yaegi", func(b *testing.B) {
			if _, err := yaegi.New(yaegi.Options{}).Eval(program(b.N)); err != nil {
				b.Fatal(err)
			}
		})
	}
}

// BenchmarkCell also reports the memory that each cell leaves behind.
func BenchmarkCell(b *testing.B) {
	s := interp.NewSession(interp.Options{Stdout: io.Discard})
	execute(b, s, "x := 0")
	execute(b, s, "x := len(fmt.Sprint(x))")
	before := liveBytes()
	for b.Loop() {
		execute(b, s, "x := len(fmt.Sprint(x))")
	}
	b.ReportMetric(float64(liveBytes()-before)/float64(b.N), "B-left/op")
	execute(b, s, "x")
}
