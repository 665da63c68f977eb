package interp_test

import (
	"fmt"
	"io"
	"slices"
	"testing"
	"time"

	yaegi "github.com/traefik/yaegi/interp"

	"github.com/xrepl-go/xrepl/interp"
)

// A lapTimer keeps the shortest time between two lines written to it, which other load spoils least.
type lapTimer struct {
	last time.Time
	best time.Duration
}

func (l *lapTimer) Write(p []byte) (int, error) {
	if !l.last.IsZero() && (l.best == 0 || time.Since(l.last) < l.best) {
		l.best = time.Since(l.last)
	}
	l.last = time.Now()
	return len(p), nil
}

// BenchmarkScalarCode sets one step of some plain loops beside the same under stock yaegi.
func BenchmarkScalarCode(b *testing.B) {
	for _, loop := range []struct{ name, setup, step string }{
		{"arithmetic", "s := 0", "s += i * i % 7"},
		{"global", "total = 0", "total += i * i % 7"}, // as are the variables of cells
		{"slice", "v := make([]float64, 1024)", "v[i&1023] = v[i&511]*0.5 + 1"},
		{"field", "p := &point{}", "p.x += p.y + 1"},
		{"map", "m := map[int]int{}", "m[i&127]++"},
		{"append", "var v []int", "v = append(v[:len(v)&63], i)"},
		{"branch", "s := 0", "if i%3 == 0 && s > 5 { s-- } else { s += 2 }"},
		{"call", "s := 0", "s = next(s)"},
	} {
		const steps = 5000
		program := fmt.Sprintf(`package main
			type point struct{ x, y float64 }
			var total int
			func next(n int) int { return n + 1 }
			func lap() { %s; for i := 0; i < %d; i++ { %s } }
			func main() { for n := 0; n < 10; n++ { lap(); println() } }`, loop.setup, steps, loop.step)
		b.Run(loop.name, func(b *testing.B) {
			var ours, stock lapTimer
			for b.Loop() {
				if err := interp.NewSession(interp.Options{Stderr: &ours}).RunScript("loop.go", []byte(program), nil); err != nil {
					b.Fatal(err)
				}
				if _, err := yaegi.New(yaegi.Options{Stdout: &stock}).Eval(program); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(ours.best)/steps, "ns/op")
			b.ReportMetric(float64(stock.best)/steps, "yaegi-ns/op")
			b.ReportMetric(float64(ours.best)/float64(stock.best), "ratio")
		})
	}
}

// BenchmarkCell also reports the memory that each cell leaves behind, and how the last cells' median
// time compares with that of the first. With -benchtime 10000x it is one session of 10,000 cells.
func BenchmarkCell(b *testing.B) {
	for _, kind := range []struct{ name, cell string }{
		{"variable", "x := len(fmt.Sprint(x))"},
		{"loop", "for i := range 3 { x += i }"},
		{"library", "slices.Reverse([]int{x, 1})"},
		{"function", "func f(n int) (s int) { for i := range n { s += i }; return }"},
		{"generic", "func g[T any](v T) T { return v }"},
		{"type", "type point struct{ x, y int }"},
		{"methods", "type point struct{ x, y int }; func (p point) sum() int { return p.x + p.y }"},
	} {
		b.Run(kind.name, func(b *testing.B) {
			s := interp.NewSession(interp.Options{Stdout: io.Discard})
			execute(b, s, "x := 0")
			execute(b, s, kind.cell)
			var times []time.Duration
			before := liveBytes()
			for b.Loop() {
				start := time.Now()
				execute(b, s, kind.cell)
				times = append(times, time.Since(start))
			}
			b.ReportMetric(float64(liveBytes()-before)/float64(b.N), "B-left/op")
			n := min(len(times), 100)
			b.ReportMetric(median(times[len(times)-n:])/median(times[:n]), "last/first")
			execute(b, s, "x")
		})
	}
}

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}
