package translate_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/gokernel"
)

func TestScratchFitsExactly(t *testing.T) {
	const fill = `
		func fill[T int32 | int64 | float32 | float64](s []T, first int) { for k := range s { s[k] = T(first + k) } }
		func sum[T int32 | int64 | float32 | float64](s []T) (n int) { for _, x := range s { n += int(x) }; return }
		func maybe(t xp.Team, skip bool) { if skip { return }; fill(t.Int32s(5), 7000) }`
	for _, c := range []struct {
		body       string
		bytes, sum int
	}{
		{`a, b := t.Int32s(3), t.Float32s(n); fill(a, 1); fill(b, 10); out[0] = sum(a) + sum(b)`, 24, 39},
		{`a, b, c := t.Int32s(1), t.Float64s(n), t.Float32s(2); fill(a, 1); fill(b, 10); fill(c, 100); out[0] = sum(a) + sum(b) + sum(c)`, 36, 235},
		{`a := t.Int64s(2); fill(a, 1); for k := range n { fill(t.Int32s(k), 50); fill(t.Float64s(1), 60) }; out[0] = sum(a)`, 52, 3},
		{`var a []int32; if n > 0 { a = t.Int32s(2) } else { t.Int32s(9) }; b := t.Int32s(1); fill(a, 1); fill(b, 10); out[0] = sum(a) + sum(b)`, 12, 13},
		{`maybe(t, true); a := t.Int32s(1); fill(a, 1); maybe(t, false); out[0] = sum(a)`, 24, 1},
		{`_ = n < 0 && len(t.Int32s(9)) > 0; out[0] = len(t.Int32s(1))`, 4, 1},
	} {
		k := kernelOf(t, gokernel.Teams, "func k(t xp.Team, out []int, n int) {"+c.body+"}"+fill)
		for spare := -1; spare < 9; spare++ {
			out := []int{0}
			fault := run(t, k, gokernel.Grid{League: 1, Size: 1, Scratch: c.bytes + spare}, out, 3)
			tooLittle := fmt.Sprintf("needs scratch beyond Policy.Scratch: %d bytes so far, where %d are given", c.bytes, c.bytes-1)
			if spare < 0 && !strings.HasSuffix(fault, tooLittle) || spare >= 0 && (fault != "" || out[0] != c.sum) {
				t.Errorf("%s, with %d bytes to spare: got %v and %q", c.body, spare, out, fault)
			}
		}
	}
}

func TestNoLengthOfScratchWrapsAround(t *testing.T) {
	k := kernelOf(t, gokernel.Teams, `func k(team xp.Team, n int) { team.Float64s(n) }`)
	for n, want := range map[int]string{
		-1:            `^team.Float64s\(-1\): .* negative`,
		1 << 61:       `^team.Float64s\(2305843009213693952\) needs scratch beyond Policy.Scratch`,
		math.MaxInt64: `needs scratch beyond Policy.Scratch: .* 64 bytes are given`,
		0:             `^$`,
	} {
		if got := run(t, k, gokernel.Grid{League: 1, Size: 1, Scratch: 64}, n); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%d: got %q, want %s", n, got, want)
		}
	}
}

func TestScratchChangesPlaces(t *testing.T) {
	k := kernelOf(t, gokernel.Teams, `func k(t xp.Team, out []float32) {
		cur, next, r := t.Float32s(t.Size()), t.Float32s(t.Size()), t.Rank()
		cur[r] = float32(r + 1 + 10*t.LeagueRank()*t.LeagueSize())
		for d := 1; d < t.Size(); d *= 2 {
			t.Barrier()
			if next[r] = cur[r]; r >= d {
				next[r] += cur[r-d]
			}
			cur, next = next, cur
		}
		out[t.LeagueRank()*t.Size()+r] = cur[r]
	}`)
	out := make([]float32, 10)
	fault := run(t, k, gokernel.Grid{League: 2, Size: 5, Scratch: 40}, out)
	if want := []float32{1, 3, 6, 10, 15, 21, 43, 66, 90, 115}; fault != "" || !slices.Equal(out, want) {
		t.Errorf("got %v %s, want %v", out, fault, want)
	}
}
