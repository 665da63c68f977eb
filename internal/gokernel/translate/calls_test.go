package translate_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/xrepl-go/xrepl/internal/gokernel"
)

func divide(x, y int) (q, r int) {
	if y == 0 {
		return
	}
	q, r = x/y, x%y
	if r < 0 {
		return r, q
	}
	return
}

func store(s []int, k, v int) int {
	s[k] = v
	return v
}

func total(xs ...int) (sum int) {
	for _, x := range xs {
		sum += x
	}
	return sum
}

func shorter(a, b []int) []int {
	if len(a) < len(b) {
		return a
	}
	return b
}

func counted(n int) (row [5]int) {
	for k := range row {
		row[k] = n + k
	}
	return row
}

func (p point) plus(q point) point { p.x, p.y = p.x+q.x, p.y+q.y; return p }
func (p *point) scale(by int)      { p.x, p.y = p.x*by, p.y*by }
func (p point) size() int          { return p.x + p.y }
func (v view) at(k int) *int       { return &v.data[k*v.stride] }

type stack[T any] struct {
	items [4]T
	n     int
}

func (s *stack[E]) push(x E) { s.items[s.n] = x; s.n++ }
func (s *stack[E]) pop() E   { s.n--; return s.items[s.n] }

func clamp[T cmp.Ordered](x, lo, hi T) T { return min(max(x, lo), hi) }

func third[T ~int8 | ~float32](x T) T {
	type pair struct{ u, v T }
	var s stack[pair]
	s.push(pair{x * 2, T(3)})
	p := s.pop()
	return clamp(p.u/p.v, -100, 100)
}

func sizeOf[T interface{ size() int }](x T) int { return x.size() }

func twice(f func(int) int) func(int) int { return func(x int) int { return f(f(x)) } }

func TestCallsAreGos(t *testing.T) {
	agree(t, map[string]program{
		"several results": func(i int, a, b []int) {
			a[0], a[1] = divide(a[i], b[i])
			b[0] += total(divide(i, 3))
		},
		"variadic": func(i int, a, b []int) { b[i] = total() + total(i, 2) + total(a[i:]...) },
		"methods": func(i int, a, _ []int) {
			all := [2]body{{point: point{1, 2}}}
			all[i%2].scale(3)
			p := all[0].plus(point{i, i})
			(&p).scale(2)
			bound := p.size
			p.x = 1000
			(*point).scale(&p, 2)
			a[0], a[1], a[2], a[3] = all[0].x, bound(), point.size(p), body.size(all[0])
		},
		"pointers": func(i int, a, _ []int) {
			k, x := i%3, 5
			p, q, r := &a[k], &x, &point{1, 2}
			k++
			*p, *q = *q+k, *p
			r.scale(x)
			*view{a, 2}.at(3) += r.y
		},
		"arrays by value": func(i int, a, _ []int) {
			row := counted(i)
			spoil := func(copied [5]int) int { row[0] = 99; return copied[0] }
			a[0] = spoil(row)
			a[1] = row[0] + counted(1)[i%5]*counted(20)[i%5]
		},
		"a chosen slice": func(i int, a, b []int) { shorter(a[i:], b)[0] += 10 },
		"generics": func(i int, a, b []int) {
			var s stack[int]
			for k := range i {
				s.push(a[k])
			}
			if i > 0 {
				b[0] += s.pop()
			}
			p := body{point: point{i, 1}}
			b[1], b[2], b[3] = int(third(int8(i*40))), int(third[float32](float32(i))*100), sizeOf(p)+sizeOf(&p.point)
		},
		"closures": func(i int, a, _ []int) {
			n := i
			bump := func(x int) int { n++; return x + n }
			a[0] = twice(twice(bump))(1)
			counter := func() func() int { c := 0; return func() int { c++; return c } }
			one, two := counter(), counter()
			a[1] = one()*100 + one()*10 + two() + n
		},
		"the library": func(i int, a, b []int) {
			whole, part := math.Modf(float64(a[i]) / 4)
			root := math.Sqrt
			b[0], b[1], b[2] = int(whole), int(part*100), int(root(float64(i))*math.Pi*1000)
			if nan := math.NaN(); math.IsNaN(nan) && !(nan < 1) && !(nan >= 1) { //nolint:staticcheck // comparing with NaN is what is tested
				b[3]++
			}
			z := complex(float32(i), 2) * (1 + 3i)
			b[4], b[5] = int(real(z)), int(imag(complex128(z)/2))
		},
	})
}

// Go's specification leaves most of this order open. A kernel follows the compiler, which is what programs rely on.
func TestReadsComeAfterCalls(t *testing.T) {
	agree(t, map[string]program{
		"an operand":          func(i int, a, b []int) { b[0] = a[0] + store(a, 0, i) + a[0] },
		"an earlier argument": func(i int, a, b []int) { b[0] = total(a[0]) + min(a[0], 50) + store(a, 0, i) },
		"an earlier result":   func(i int, a, b []int) { b[0] = *view{a, 1}.at(0)*10 + total(a[0]) + store(a, 0, i) },
		"an index":            func(i int, a, b []int) { a[b[3]] = store(b, 3, i) },
		"an operator's place": func(i int, a, _ []int) { a[1] += store(a, 1, i) },
		"the place once":      func(i int, a, b []int) { a[store(b, 0, b[0]+1)%8] += i },
		"a variable as index": func(i int, a, b []int) {
			k := 0
			move := func() int { k = i + 3; return 1 }
			b[0] = a[k] + move()
		},
		"a condition": func(i int, a, b []int) {
			if (i > 2 && a[0] > 3) == (store(a, 0, i) > 4) {
				b[0]++
			}
		},
	})
}

func TestCallsShareTheirLocalMemory(t *testing.T) {
	k := kernelOf(t, gokernel.For, `
		func work(i int) int { var row [400]int; row[i] += i; return row[2] + 1 }
		func k(i int, a []int) { a[0] = work(2); x := work(3); a[1] = x; a[2] = work(i) }`)
	a := make([]int, 3)
	if run(t, k, threads(1), a); len(k.Locals) != 1 || fmt.Sprint(a) != "[3 1 1]" {
		t.Errorf("got %v with %d memories", a, len(k.Locals))
	}
}
