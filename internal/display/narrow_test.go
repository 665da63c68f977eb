package display

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

var narrow = Style{Width: 60}

func TestALongLayoutHidesNothingAfterIt(t *testing.T) {
	a := arange(1, 4)
	a.Layout, a.View = "split(0) sizes 1,2,3,"+strings.Repeat("16,", 59)+"8,9", true
	headOf := func(name string) string { head, _, _ := strings.Cut(Table(name, a, narrow), "\n  block"); return head }
	expect(t, headOf("a"), "a: int32[4]  split(0) sizes 1,2,3,…,8,9  16 B  view")
	expect(t, headOf("temperatures"), "temperatures: int32[4]  16 B  view\n  split(0) sizes 1,2,3,…,8,9")
}

func TestAGridOf64KeepsItsIndicesAndItsMap(t *testing.T) {
	a := snapshot.Array{DType: kernel.Int32, Shape: []int{6400, 640}, Layout: "split(0,1)"}
	for i := range 64 {
		home := copyOn(i, coherence.Modified, plan.Strided(i/8*800, 1, 800), plan.Strided(i%8*80, 1, 80))
		a.Blocks = append(a.Blocks, snapshot.Block{Copy: home, Values: snapshot.Sample{Head: int32s(0, 2), Tail: int32s(8, 10)}})
	}
	table := Table("g", a, narrow)
	for _, want := range []string{`
  block  device  size     state     version
  0      gpu:0   250 KiB  Modified  1
         index 0:800, 0:80
         [0 1 ... 8 9]
`, `
         index 5600:6400, 560:640
         [0 1 ... 8 9]

  owners  0:  80:  160:  240:  320:  400:  480:  560:
  0:      0   1    2     3     4     5     6     7
  800:    8   9    10    11    12    13    14    15
`} {
		if !strings.Contains(table, want) {
			t.Errorf("got\n%s\nwant in it%s", table, want)
		}
	}
}

func TestChangesAndTrafficAreNotCutOff(t *testing.T) {
	after := arange(64, 5)
	for i := range after.Blocks {
		if i >= 10 && i%10 < 4 {
			after.Blocks[i].State = coherence.Shared
		}
	}
	expect(t, Changes("a", arange(64, 5), after, narrow), "a: 24 blocks Modified → Shared")
	expect(t, Traffic(3<<19, 4032, 5<<19, narrow), "moved 1.5 MiB in 4032 transfers\nmoved 2.5 MiB to or from the host")
}

func TestSharesOfManyDevicesAreJoined(t *testing.T) {
	shares := func(n int, bytes func(int) int64) (all []Share) {
		for i := range n {
			all = append(all, Share{fmt.Sprint("gpu:", i), bytes(i)})
		}
		return all
	}
	expect(t, Shares(shares(2, func(int) int64 { return 8 })), "gpu:0 8 B, gpu:1 8 B")
	halves := append(shares(64, func(i int) int64 { return int64(8 + i/40) }), Share{"host", 9})
	expect(t, Shares(slices.Delete(halves, 1, 2)), "gpu:0 8 B, gpu:2-39 8 B each, gpu:40-63 9 B each, host 9 B")
	expect(t, Shares(shares(64, func(i int) int64 { return int64(8 + i%3) })), "8 B to 10 B on each of 64 devices")
}

func TestARunOfDevicesHasOneKind(t *testing.T) {
	names := map[int]string{0: "gpu:0", 1: "gpu:1", 2: "cpu:2"}
	expect(t, someDevices(map[int]bool{0: true, 1: true}, names).text, "gpu:0-1")
	expect(t, someDevices(map[int]bool{1: true, 2: true}, names).text, "2 devices")
	var devices, rows []string
	for id := range 20 {
		devices = append(devices, fmt.Sprint([]string{"gpu:", "cpu:"}[id/10], id))
	}
	for name := range Alike(devices, func(name string) (string, string) { return name, "the same" }) {
		rows = append(rows, name)
	}
	expect(t, strings.Join(rows, " "), "gpu:0-9 cpu:10-19")
}

func TestWrapHangsUnderTheLastColumn(t *testing.T) {
	expect(t, Style{Width: 34}.Wrap("a  int8[9]  gpu:0 8 B, gpu:1 8 B, gpu:2 8 B\nPlain words go on at the left edge, as prose does."), `
a  int8[9]  gpu:0 8 B, gpu:1 8 B,
            gpu:2 8 B
Plain words go on at the left
edge, as prose does.`)
}

func TestWrapKeepsEveryWord(t *testing.T) {
	parts := []string{" ", " ", "  ", ", ", "word", "世界", "x", "\n", strings.Repeat("long", 9)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text string
		for range random.IntN(30) {
			text += parts[random.IntN(len(parts))]
		}
		if got := (Style{Width: random.IntN(40)}).Wrap(text); !slices.Equal(strings.Fields(got), strings.Fields(text)) {
			t.Fatalf("%q became %q", text, got)
		}
	}
}
