package display

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

func int32s(start, stop int) []kernel.Scalar {
	var values []kernel.Scalar
	for i := start; i < stop; i++ {
		values = append(values, kernel.Int(int64(i)).Cast(kernel.Int32))
	}
	return values
}

func copyOn(device int, state coherence.State, region ...plan.Range) snapshot.Copy {
	return snapshot.Copy{
		Device: device, DeviceName: fmt.Sprint("gpu:", device), Region: region,
		Bytes: 4 * int64(plan.Region(region).Size()), State: state, Version: 1,
	}
}

// arange describes the int32 values from 0 up, in blocks of one length.
func arange(blocks, length int) snapshot.Array {
	a := snapshot.Array{DType: kernel.Int32, Shape: []int{blocks * length}, Bytes: int64(4 * blocks * length), Layout: "split(0)"}
	for i := range blocks {
		start, stop := i*length, (i+1)*length
		values := snapshot.Sample{Head: int32s(start, start+Edge), Tail: int32s(stop-Edge, stop)}
		if length <= 2*Edge {
			values = snapshot.Sample{Head: int32s(start, stop)}
		}
		a.Blocks = append(a.Blocks, snapshot.Block{Copy: copyOn(i, coherence.Modified, plan.Span(start, stop)), Values: values})
	}
	return a
}

func pendingGrid(side int) snapshot.Array {
	a := snapshot.Array{DType: kernel.Int32, Shape: []int{2 * side, 2 * side}, Bytes: int64(16 * side * side), Layout: "split(0,1)"}
	for i := range 4 {
		home := copyOn(i, coherence.Pending, plan.Strided(i/2*side, 1, side), plan.Strided(i%2*side, 1, side))
		a.Blocks = append(a.Blocks, snapshot.Block{Copy: home})
	}
	return a
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestCopiesStandUnderTheirBlock(t *testing.T) {
	a := arange(2, 5)
	a.Blocks[0].Version = 2
	a.Blocks[0].Copies = []snapshot.Copy{copyOn(1, coherence.Invalid, plan.Span(4, 5))}
	expect(t, Table("a", a, Style{Width: 80}), `
a: int32[10]  split(0)  40 B
  block  device  index  size  state     version  values
  0      gpu:0   0:5    20 B  Modified  2        [0 1 2 3 4]
         gpu:1   4:5    4 B   Invalid   1
  1      gpu:1   5:10   20 B  Modified  1        [5 6 7 8 9]
`)
}

func TestContributionsAreFollowedByTheirCombinedValue(t *testing.T) {
	a := snapshot.Array{DType: kernel.Int32, Bytes: 4, Layout: "replicated", Combined: snapshot.Sample{Head: int32s(7, 8)}}
	for i := range 2 {
		a.Blocks = append(a.Blocks, snapshot.Block{Copy: copyOn(i, coherence.Partial), Values: snapshot.Sample{Head: int32s(3+i, 4+i)}})
	}
	expect(t, Table("", a, Style{}), `
int32[]  replicated  4 B
  block  device  index  size  state    version  values
  0      gpu:0   ()     4 B   Partial  1        3
  1      gpu:1   ()     4 B   Partial  1        4
  combined: 7
`)
}

func TestAnEmptyBlockSaysSo(t *testing.T) {
	expect(t, Table("a", arange(1, 0), Style{}), `
a: int32[0]  split(0)  0 B
  block  device  index  size  state     version  values
  0      gpu:0   0:0    0 B   Modified  1        []
`)
}

func TestAGridGetsAMapOfOwners(t *testing.T) {
	expect(t, Table("g", pendingGrid(2), Style{}), `
g: int32[4 4]  split(0,1)  64 B
  block  device  index     size  state    version
  0      gpu:0   0:2, 0:2  16 B  Pending  1
  1      gpu:1   0:2, 2:4  16 B  Pending  1
  2      gpu:2   2:4, 0:2  16 B  Pending  1
  3      gpu:3   2:4, 2:4  16 B  Pending  1

  owners  0:2    2:4
  0:2     gpu:0  gpu:1
  2:4     gpu:2  gpu:3
`)
}

func TestValuesShrinkAndThenGoUnderTheirBlock(t *testing.T) {
	expect(t, Table("a", arange(1, 200), Style{Width: 70}), `
a: int32[200]  split(0)  800 B
  block  device  index  size   state     version  values
  0      gpu:0   0:200  800 B  Modified  1        [0 1 2 ... 198 199]
`)
	expect(t, Table("a", arange(1, 200), Style{Width: 60}), `
a: int32[200]  split(0)  800 B
  block  device  index  size   state     version
  0      gpu:0   0:200  800 B  Modified  1
         [0 1 2 3 ... 196 197 198 199]
`)
}

func TestLongListsSayHowMuchTheyLeaveOut(t *testing.T) {
	a := arange(64, 2)
	for d := 1; d < 64; d++ {
		a.Blocks[0].Copies = append(a.Blocks[0].Copies, copyOn(d, coherence.Shared, plan.Span(0, 2)))
	}
	table := Table("a", a, Style{Width: 80})
	if !regexp.MustCompile(`(?s)gpu:4 [^\n]*\n +… 59 more copies\n.*\[10 11\]\n +… 52 more blocks\n  58 .*\[126 127\]\n$`).MatchString(table) {
		t.Errorf("got\n%s", table)
	}
}

var escapes = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestTablesFitAndLoseNothingWithoutColor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		a, width := arange(1+random.IntN(20), random.IntN(1<<random.IntN(30))), 1+random.IntN(100)
		if random.IntN(3) == 0 {
			a = pendingGrid(1 << random.IntN(25))
		}
		table, colored := Table("行列", a, Style{Width: width}), Table("行列", a, Style{Width: width, Color: true})
		if colored == table || escapes.ReplaceAllString(colored, "") != table {
			t.Fatalf("in colour:\n%s\nplain:\n%s", colored, table)
		}
		for l := range strings.SplitSeq(table, "\n") {
			if Columns(l) > width {
				t.Fatalf("wider than %d:\n%s", width, table)
			}
		}
	}
}

func TestBriefFloatsShowThatTheyAreRounded(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0.", 1: "1.", 0.99999: "1.0000", -0.25: "-0.25", math.Pi: "3.142", 12345.678: "12345.7", 1e6: "1000000.",
		1e9: "1e+09", 1.23456e-7: "1.235e-07", math.Inf(-1): "-inf",
	} {
		expect(t, briefFloat(x, kernel.Float64), want)
	}
	expect(t, briefFloat(float64(float32(0.1)), kernel.Float32), "0.1")
}

func TestChanges(t *testing.T) {
	shared := func(blocks int, which ...int) snapshot.Array {
		a := arange(blocks, 5)
		for _, i := range which {
			a.Blocks[i].State = coherence.Shared
		}
		return a
	}
	expect(t, Changes("a", shared(4), shared(4), Style{}), "")
	expect(t, Changes("a", shared(4, 2), shared(4, 0), Style{}), "a: block 0 Modified → Shared, block 2 Shared → Modified")
	expect(t, Changes("a", shared(4, 2), shared(4, 0), Style{Width: 40}), "a: block 0 Modified → Shared\na: block 2 Shared → Modified")
	expect(t, Changes("a", shared(9), shared(9, 0, 1, 2, 7), Style{}), "a: blocks 0-2,7 Modified → Shared")

	fetched := shared(4, 0)
	fetched.Blocks[0].Copies = []snapshot.Copy{copyOn(1, coherence.Shared, plan.Span(4, 5))}
	expect(t, Changes("a", shared(4, 0), fetched, Style{}), "a: copies of block 0 Invalid → Shared")
	expect(t, Changes("a", fetched, shared(4, 0), Style{}), "a: copies of block 0 Shared → Invalid")
}

func TestTraffic(t *testing.T) {
	expect(t, Traffic(0, 0, 0, Style{}), "")
	expect(t, Traffic(4, 1, 0, Style{}), "moved 4 B in 1 transfer")
	expect(t, Traffic(12, 3, 2048, Style{}), "moved 12 B in 3 transfers, and 2 KiB to or from the host")
	expect(t, Traffic(0, 0, 8, Style{}), "moved 8 B to or from the host")
	var tally exchange.Tally
	for i, reason := range []string{"a", "b: ring step 1 of 2", "b: ring step 2 of 2", "c", "d", "e"} {
		tally.Add(exchange.Transfer{From: 0, To: -1, Bytes: int64(6 - i), Reason: reason})
	}
	expect(t, Flows(tally.Flows(), map[int]string{0: "gpu:0", -1: "host"}, Style{}), `
  from   to    size  reason
  gpu:0  host  21 B  b: ring (9 B); a (6 B); c (3 B); d (2 B); …
`)
}

func TestAParameterCalledStepStaysInItsReason(t *testing.T) {
	const reason = "operand of For: the index of step at In[1]:2 is not affine"
	var tally exchange.Tally
	tally.Add(exchange.Transfer{To: 1, Bytes: 4, Reason: reason})
	expect(t, reasonList(tally.Flows()[0].Reasons), reason)
}

func TestDevices(t *testing.T) {
	expect(t, Devices([]device.Info{{Name: "gpu:0", Model: "NVIDIA H100", Memory: 80 << 30}}, Style{}), `
  device  memory  model
  gpu:0   80 GiB  NVIDIA H100
`)
}
