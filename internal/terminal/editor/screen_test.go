package editor

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/terminal/emulator"
)

// Whatever is typed, drawing the changes gives what drawing the frame alone would, and nothing wraps or scrolls.
func TestTheScreenAlwaysShowsTheFrame(t *testing.T) {
	keys := append(slices.Sorted(maps.Keys(keyNames)), []rune("sha {}(`\"世é\t\t\t")...)
	pastes := []string{"\x1b[2J\x00\r", "e\u0301", "\u0301", "\n\n\tif 1 {\n", strings.Repeat("界x", 20), "\u202e\u009b"}
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		width, height := 10+random.IntN(40), 1+random.IntN(12)
		d, v := draftOf(""), view{prompt: "In [1]:", style: display.Style{Width: width, Color: seed%2 == 0}, height: height}
		terminal := emulator.New(width, height)
		s := screen{out: terminal}
		for range 60 {
			if random.IntN(8) == 0 {
				d.press(keyPaste, pastes[random.IntN(len(pastes))])
			} else {
				d.press(keyNamed(keys[random.IntN(len(keys))]), "")
			}
			f := v.frame(d)
			s.draw(f, width, height)
			fresh := emulator.New(1000, 1000)
			(&screen{out: fresh}).draw(f, width, height)
			if got := terminal.String(); got != fresh.String() || len(f.rows) > height || strings.Contains(got, "�") {
				t.Fatalf("seed %d, %d×%d, %q: got\n%s\nwant\n%s", seed, width, height, d.text(), got, fresh)
			}
		}
	}
}

func TestALongListOfCandidatesIsCutIntoPages(t *testing.T) {
	m := menu{chosen: 7}
	for i := range 20 {
		m.candidates = append(m.candidates, fmt.Sprint("folder/candidate", i))
	}
	var got []string
	for _, r := range m.rows(display.Style{Width: 40}, 3) {
		got = append(got, r.text)
	}
	want := []string{
		"candidate6   candidate8   candidate10",
		"candidate7   candidate9   candidate11",
		"7-12 of 20; type more, or Tab goes on",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestDocumentationBreaksBetweenWordsAndTakesHalfTheScreen(t *testing.T) {
	d, v := draftOf(""), view{prompt: "In [1]:", style: display.Style{Width: 32}, height: 6}
	d.note = "func Arange(start, stop, step)\n" + strings.Repeat("elements ", 11) + "end"
	want := []row{{"In [1]: ", 8}, {"func Arange(start, stop, step)", 30}, {"elements elements elements", 26}, {"… 3 more lines; ?name shows all", 31}}
	if got := v.frame(d).rows; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkKeyInACellOf500Lines(b *testing.B) {
	d := draftOf(strings.Repeat("\tsum += f(x[i], \"text\") * 2 // a remark\n", 500))
	v := view{prompt: "In [1]:", style: display.Style{Width: 80, Color: true}, height: 24}
	for b.Loop() {
		for _, key := range "x⌫" {
			d.press(keyNamed(key), "")
			v.frame(d)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(2*b.N), "µs/key")
}
