package translate_test

import (
	"bytes"
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/random"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
	"github.com/xrepl-go/xrepl/internal/gokernel/source"
)

var (
	firstSeed = flag.Int("kernels.seed", 0, "the seed of the first random kernel")
	seeds     = flag.Int("kernels.count", 30, "how many random kernels to hold against Go's compiler")
)

// tooBold matches the limits of kernels that the grammar of aliasing may pass. Any other refusal is a fault.
var tooBold = regexp.MustCompile(`would outlive|over 4096 bytes`)

func TestRandomKernelsGiveGosResults(t *testing.T) {
	cases := random.Batch(*firstSeed, *seeds)
	for seed := range *seeds {
		cases = append(cases, aliasing(*firstSeed+seed))
	}
	wanted, err := random.Compiled(cases...)
	if err != nil {
		t.Fatal(err)
	}
	refused := 0
	for i, c := range cases {
		p, err := source.Text("random.go", random.File(c))
		if err != nil {
			t.Fatal(err)
		}
		k, err := p.Kernel(c.Kind, c.Name)
		if err != nil && strings.HasPrefix(c.Name, "Aliasing") && tooBold.MatchString(err.Error()) {
			refused++
			continue
		} else if err != nil {
			t.Fatalf("%v\n%s", err, random.File(c))
		}
		wellFormed(t, k)
		in := inputOf(c, k)
		fault, err := replay.Run(t.Context(), in)
		got, want := in.Buffers, wanted[i]
		if c.Kind == gokernel.Map {
			got = got[len(got)-1:]
		}
		switch {
		case err != nil:
			t.Fatal(err)
		case (fault != nil) != (want.Fault != "") || fault != nil && fault.Thread != want.Thread:
			t.Errorf("%s: the fault is %+v, and Go's is %q in thread %d\n%s", c.Name, fault, want.Fault, want.Thread, c.Source)
		case fault == nil && !slices.EqualFunc(got, want.Arrays, bytes.Equal):
			t.Errorf("%s: got\n%x, want\n%x\n%s", c.Name, got, want.Arrays, c.Source)
		}
	}
	if refused > *seeds/2 {
		t.Errorf("%d of %d kernels with aliases were refused", refused, *seeds)
	}
}

func inputOf(c random.Case, k *gokernel.Kernel) *replay.Input {
	in, varying := &replay.Input{Launch: gokernel.Launch{Kernel: k, Grid: c.Grid}}, uint64(0)
	array := func(data []byte, n int) {
		in.Lens, in.Arrays, in.Buffers = append(in.Lens, n), append(in.Arrays, replay.Array{Buffer: len(in.Buffers)}), append(in.Buffers, data)
	}
	for i, arg := range c.Args {
		if arg.Array {
			varying |= 1 << i
			array(slices.Clone(arg.Data), arg.Len())
		} else {
			in.Scalars = append(in.Scalars, arg.Scalar())
		}
	}
	if c.Kind == gokernel.Map {
		in.Kernel = k.Over(varying)
		array(make([]byte, c.Grid.League*c.Result.Size()), c.Grid.League)
	}
	return in
}
