package values_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/values"
)

// Types of this package count as compiled ones, so the tests have aliases where a session would have named types.
type (
	cell = struct {
		Pair [2]int
		Rest any
	}
	graph = struct {
		Cells  []cell
		Ints   [][]int
		Places []*int
		Whole  []*cell
		Pair   *[2]int
		Table  map[any]*cell
		Again  map[any]*cell
	}
)

type namer struct{ types []reflect.Type }

func (n *namer) Type(t reflect.Type) (int, error) {
	if !slices.Contains(n.types, t) {
		n.types = append(n.types, t)
	}
	return slices.Index(n.types, t), nil
}
func (*namer) Func(reflect.Value) (int, error)  { return 0, errors.ErrUnsupported }
func (*namer) Array(*engine.Array) (int, error) { return 0, errors.ErrUnsupported }

func encode[T any](t *testing.T, value *T) ([]byte, values.Known) {
	var n namer
	data, err := values.Encode([]reflect.Value{reflect.ValueOf(value).Elem()}, &n)
	if err != nil {
		t.Fatal(err)
	}
	known := values.Known{Types: map[int]reflect.Type{}}
	for i, found := range n.types {
		known.Types[i] = found
	}
	return data, known
}

func decode[T any](data []byte, known values.Known) (*T, error) {
	value := new(T)
	return value, values.Decode(data, []reflect.Value{reflect.ValueOf(value).Elem()}, known)
}

func roundTrip[T any](t *testing.T, value *T) *T {
	again, err := decode[T](encode(t, value))
	if err != nil {
		t.Fatal(err)
	}
	return again
}

// randomGraph returns references into one allocation, of which only some parts may be reachable.
func randomGraph(r *rand.Rand) *graph {
	cells := make([]cell, 8)
	some := func() *cell { return &cells[r.IntN(len(cells))] }
	from, to := r.IntN(4), 4+r.IntN(4)
	g := &graph{Cells: cells[from:4:to], Pair: &some().Pair, Table: map[any]*cell{1.5: some(), "x": nil}}
	for range 3 {
		start := r.IntN(2)
		g.Ints, g.Places, g.Whole = append(g.Ints, some().Pair[start:start+1:2]), append(g.Places, &some().Pair[r.IntN(2)]), append(g.Whole, some())
		some().Rest = []any{some(), cells[r.IntN(4):6:7], g.Table, time.Second}[r.IntN(4)]
	}
	g.Again = g.Table
	return g
}

// scribble writes through each reference, so that graphs stay equal only if they share alike.
func scribble(g *graph) {
	for i := range 3 {
		g.Ints[i][0] += 1 << i
		*g.Places[i] += 8 << i
		g.Whole[i].Pair[1] += 64 << i
	}
	g.Pair[0] += 512
	g.Table[1.5].Pair[0] += 1024
	g.Again["y"] = nil
}

func TestWhatSharedMemorySharesItAgain(t *testing.T) {
	for seed := range uint64(500) {
		g := randomGraph(rand.New(rand.NewPCG(seed, 0)))
		again := roundTrip(t, g)
		scribble(g)
		if scribble(again); !reflect.DeepEqual(g, again) || cap(g.Cells) != cap(again.Cells) {
			t.Fatalf("seed %d: got %v, want %v", seed, again, g)
		}
	}
}

func TestFloatsKeepTheirBits(t *testing.T) {
	const signalling, negativeZero = 0x7ff0000000000123, 1 << 63
	got := *roundTrip(t, &map[float64]any{math.NaN(): math.Float64frombits(signalling), 1: math.Float64frombits(negativeZero)})
	for key, value := range got {
		if bits := math.Float64bits(value.(float64)); len(got) != 2 || bits != map[bool]uint64{true: signalling, false: negativeZero}[math.IsNaN(key)] {
			t.Errorf("%v has the bits %x", key, bits)
		}
	}
}

func TestOnlyInterfacesHaveALimitOfDepth(t *testing.T) {
	var chain, nest any
	for range 20_000 {
		chain, nest = &cell{Rest: chain}, cell{Rest: nest}
	}
	length := 0
	for link := *roundTrip(t, &chain); link != nil; link = link.(*cell).Rest {
		length++
	}
	if err := values.Check(reflect.ValueOf(&nest).Elem(), &namer{}); length != 20_000 || err == nil || !strings.Contains(err.Error(), "10000 deep") {
		t.Errorf("got a chain of %d, and the error %v", length, err)
	}
}

func TestDamagedValuesAreRefusedOrHarmless(t *testing.T) {
	data, known := encode(t, randomGraph(rand.New(rand.NewPCG(1, 0))))
	huge := []byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f}
	for at := range data {
		if _, err := decode[graph](data[:at], known); err == nil {
			t.Fatalf("the first %d bytes pass", at)
		}
		for _, wrong := range [][]byte{{0}, {1}, {2}, {3}, {9}, huge} {
			if g, err := decode[graph](slices.Concat(data[:at], wrong, data[at+1:]), known); err == nil {
				roundTrip(t, g) // which follows every reference
			}
		}
	}
}
