package collect_test

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// element is one index of a buffer.
type element struct {
	buffer int
	index  [2]int
}

func elementsOf(buffer int, region plan.Region) []element {
	elements := []element{{buffer: buffer}}
	for axis, along := range region {
		var finer []element
		for _, e := range elements {
			for i := range along.Count {
				e.index[axis] = along.At(i)
				finer = append(finer, e)
			}
		}
		elements = finer
	}
	return elements
}

// term names the element of a rank's source that has some number in row-major order.
func term(rank, number int) string { return fmt.Sprint(rank, ".", number) }

// simulate runs a schedule on formulas, and returns those of each output's elements. It holds the schedule
// to the package's invariants. With inPlace, each output is its rank's input.
func simulate(t *testing.T, s collect.Schedule, inPlace bool) (outputs [][]string) {
	values, same := map[element]string{}, intmath.Counting(len(s.Buffers))
	for i, in := range s.Buffers[:s.Inputs] {
		for number, e := range elementsOf(i, in.Region) {
			values[e] = term(in.Rank, number)
		}
		for out := s.Inputs; out < s.Inputs+s.Outputs && inPlace; out++ {
			if s.Buffers[out].Rank == in.Rank {
				same[out] = i
			}
		}
	}
	for step, moves := range s.Steps {
		written, writers, readers := map[element]string{}, map[element]int{}, map[element][]int{}
		for m, move := range moves {
			if move.To.Buffer < s.Inputs || move.To.Region.Empty() || !s.Buffers[move.To.Buffer].Region.Contains(move.To.Region) {
				t.Fatalf("step %d writes to %v", step, move.To)
			}
			to := elementsOf(same[move.To.Buffer], move.To.Region)
			operands := make([][]string, len(to))
			for _, from := range move.From {
				for i, e := range elementsOf(same[from.Buffer], from.Region) {
					if values[e] == "" || !slices.Equal(from.Region.Shape(), move.To.Region.Shape()) {
						t.Fatalf("step %d reads %v for %v", step, from, move.To)
					}
					operands[i], readers[e] = append(operands[i], values[e]), append(readers[e], m)
				}
			}
			for i, e := range to {
				if _, twice := writers[e]; twice {
					t.Fatalf("step %d writes %v twice", step, e)
				}
				if written[e], writers[e] = operands[i][0], m; len(move.From) > 1 {
					written[e] = "(" + strings.Join(operands[i], " ") + ")"
				}
			}
		}
		for e, m := range writers {
			if values[e] = written[e]; slices.ContainsFunc(readers[e], func(reader int) bool { return reader != m }) {
				t.Fatalf("step %d both reads and writes %v", step, e)
			}
		}
	}
	for out := s.Inputs; out < s.Inputs+s.Outputs; out++ {
		var formulas []string
		for _, e := range elementsOf(same[out], s.Buffers[out].Region) {
			formulas = append(formulas, values[e])
		}
		outputs = append(outputs, formulas)
	}
	return outputs
}

// problem is a call whose n ranks all have one shape.
type problem struct {
	collect.Call
	n     int
	shape []int
}

func forEachProblem(t *testing.T, check func(t *testing.T, p problem, s collect.Schedule)) {
	for kind := collect.AllReduce; kind <= collect.Shift; kind++ {
		for algorithm := collect.Ring; algorithm <= collect.Direct; algorithm++ {
			t.Run(fmt.Sprint(kind, " ", algorithm), func(t *testing.T) {
				for n := 1; n <= 9; n++ {
					for _, shape := range [][]int{{}, {0}, {1}, {n}, {7}, {3, 5}, {2, 0}} {
						p := problem{collect.Call{Kind: kind, Algorithm: algorithm, Root: len(shape) * 2 % n, By: -3}, n, shape}
						if s, ok := p.plan(t); ok {
							check(t, p, s)
						}
					}
				}
			})
		}
	}
}

// plan returns the schedule, unless the call needs an axis that the shape lacks.
func (p *problem) plan(t *testing.T) (collect.Schedule, bool) {
	for from := 0; from < p.n && len(p.shape) > 0; from++ {
		p.Counts = append(p.Counts, make([]int, p.n))
		for row := range p.shape[0] {
			p.Counts[from][(row*row+from)%p.n]++
		}
	}
	g, err := p.Group(intmath.Counting(p.n), slices.Repeat([][]int{p.shape}, p.n))
	if len(p.shape) == 0 && err != nil && strings.Contains(err.Error(), "no axis") {
		return collect.Schedule{}, false
	}
	s, planErr := collect.Plan(p.Call, g)
	if err != nil || planErr != nil {
		t.Fatal(p, err, planErr)
	}
	return s, true
}

// part returns the numbers of the elements that one rank cuts out for another.
func (p problem) part(from, to int) []int {
	counts := p.Counts[from]
	if p.Kind != collect.AllToAllV {
		counts = make([]int, p.n)
		for row := range p.shape[0] {
			counts[row%p.n]++
		}
	}
	numbers, width := intmath.Counting(plan.Size(p.shape)), plan.Size(p.shape[1:])
	for _, rows := range counts[:to] {
		numbers = numbers[rows*width:]
	}
	return numbers[:counts[to]*width]
}

// want returns the terms of each element of a rank's result.
func (p problem) want(rank int) (elements [][]string) {
	all := intmath.Counting(plan.Size(p.shape))
	add := func(numbers []int, ranks ...int) {
		for _, number := range numbers {
			var terms []string
			for _, from := range ranks {
				terms = append(terms, term(from, number))
			}
			elements = append(elements, terms)
		}
	}
	switch p.Kind {
	case collect.AllReduce, collect.Reduce:
		add(all, intmath.Counting(p.n)...)
	case collect.ReduceScatter:
		add(p.part(0, rank), intmath.Counting(p.n)...)
	case collect.Scan:
		add(all, intmath.Counting(rank+1)...)
	case collect.Broadcast:
		add(all, p.Root)
	case collect.Scatter:
		add(p.part(p.Root, rank), p.Root)
	case collect.Shift:
		add(all, (rank-p.By)%p.n)
	case collect.AllGather, collect.Gather:
		for from := range p.n {
			add(all, from)
		}
	case collect.AllToAll, collect.AllToAllV:
		for from := range p.n {
			add(p.part(from, rank), from)
		}
	}
	return elements
}

func TestEachResultHasEachOfItsTermsOnce(t *testing.T) {
	forEachProblem(t, func(t *testing.T, p problem, s collect.Schedule) {
		outputs := simulate(t, s, false)
		for i, formulas := range outputs {
			var got [][]string
			for _, formula := range formulas {
				terms := strings.FieldsFunc(formula, func(r rune) bool { return strings.ContainsRune("( )", r) })
				got = append(got, slices.Sorted(slices.Values(terms)))
			}
			rank := s.Buffers[s.Inputs+i].Rank
			if want := p.want(rank); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%+v: rank %d gets %v, want %v", p, rank, formulas, want)
			}
			if p.Kind == collect.AllReduce && !slices.Equal(formulas, outputs[0]) {
				t.Fatalf("%+v: rank %d computes %v, but rank 0 %v", p, rank, formulas, outputs[0])
			}
		}
		if s.InPlace && !slices.EqualFunc(simulate(t, s, true), outputs, slices.Equal) {
			t.Fatalf("%+v gives other results in place", p)
		}
	})
}

// elements returns how many go from rank to rank, by arithmetic.
func (p problem) elements() (total int) {
	size := plan.Size(p.shape)
	hops := func(from, to int) int {
		distance := (to - from + p.n) % p.n
		return map[collect.Algorithm]int{collect.Ring: distance, collect.Tree: bits.OnesCount(uint(distance)), collect.Direct: min(distance, 1)}[p.Algorithm]
	}
	for r := range p.n {
		switch p.Kind {
		case collect.AllReduce:
			return 2 * (p.n - 1) * size
		case collect.Reduce, collect.ReduceScatter, collect.Broadcast:
			return (p.n - 1) * size
		case collect.AllGather:
			return p.n * (p.n - 1) * size
		case collect.Scan:
			total += size * map[collect.Algorithm]int{collect.Ring: min(r, 1), collect.Tree: hops(0, r), collect.Direct: r}[p.Algorithm]
		case collect.Gather:
			total += size * hops(r, p.Root)
		case collect.Scatter:
			total += len(p.part(p.Root, r)) * hops(p.Root, r)
		case collect.Shift:
			total += size * hops((r-p.By)%p.n, r)
		default:
			for to := range p.n {
				total += len(p.part(r, to)) * hops(r, to)
			}
		}
	}
	return total
}

func TestStepsAndBytesAreThoseOfTheTextbook(t *testing.T) {
	forEachProblem(t, func(t *testing.T, p problem, s collect.Schedule) {
		moved, steps := 0, 0
		for step, moves := range s.Steps {
			for _, move := range moves {
				for _, slot := range move.From {
					from, to := s.Buffers[slot.Buffer].Rank, s.Buffers[move.To.Buffer].Rank
					if from != to {
						moved, steps = moved+slot.Region.Size(), step+1
					}
					if p.Algorithm == collect.Ring && to != from && to != (from+1)%p.n {
						t.Fatalf("%+v: rank %d sends to %d", p, from, to)
					}
				}
			}
		}
		most := map[collect.Algorithm]int{collect.Ring: p.n - 1, collect.Tree: bits.Len(uint(p.n - 1)), collect.Direct: 1}[p.Algorithm]
		if p.Kind == collect.AllReduce {
			most *= 2
		}
		if exact := p.Kind <= collect.AllGather && moved > 0; moved != p.elements() || steps > most || exact && steps < most {
			t.Fatalf("%+v moves %d elements in %d steps, want %d in %d", p, moved, steps, p.elements(), most)
		}
		if want := fmt.Sprintf("%v: %v step 1 of %d", p.Kind, p.Algorithm, steps); steps > 0 && s.Reason(0) != want {
			t.Fatalf("%+v: the reason is %q, want %q", p, s.Reason(0), want)
		}
	})
}

func TestAScheduleTooLongIsRefused(t *testing.T) {
	c := collect.Call{Kind: collect.AllToAll, Algorithm: collect.Ring}
	g, err := c.Group(intmath.Counting(200), slices.Repeat([][]int{{200}}, 200))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := collect.Plan(c, g); err == nil || !strings.Contains(err.Error(), "ring schedule for 200 ranks") {
		t.Errorf("got %v", err)
	}
}
