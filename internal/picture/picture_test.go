package picture_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/internal/algo/coarsen"
	"github.com/xrepl-go/xrepl/internal/cost"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/picture"
	"github.com/xrepl-go/xrepl/internal/snapshot"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestMain(m *testing.M) {
	if err := engine.Configure("cpu:12", 1<<26); err != nil {
		panic(err)
	}
	m.Run()
}

func plotOf(name string, a *xp.Array) picture.Plot {
	shot, _ := (*engine.Array)(a).Snapshot(0)
	return picture.Plot{Name: name, Array: shot, Reduce: func(most []int) (cells snapshot.Coarse, err error) {
		err = engine.Do("Plot", func(op *engine.Op) error {
			cells, err = coarsen.Reduce(op, (*engine.Array)(a), most)
			return err
		})
		return cells, err
	}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var escapeCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// checkText holds a picture to any width, and to its plain text in colour.
func checkText(t *testing.T, draw func(display.Style) string) {
	t.Helper()
	for _, width := range []int{3, 9, 40, 80, 200} {
		plain := draw(display.Style{Width: width})
		if coloured := draw(display.Style{Width: width, Color: true}); escapeCode.ReplaceAllString(coloured, "") != plain {
			t.Fatalf("in colour it is\n%s\nand without\n%s", coloured, plain)
		}
		lines := strings.Split(plain, "\n")
		if slices.ContainsFunc(lines, func(l string) bool { return display.Columns(l) > width }) || width >= 80 && len(lines) > 50 {
			t.Fatalf("for %d columns it is\n%s", width, plain)
		}
	}
}

// textsOf returns the texts of an SVG, which must be well formed, small and all numbers.
func textsOf(t *testing.T, svg string) []string {
	t.Helper()
	var document struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(svg), &document); err != nil || len(svg) > 400<<10 || regexp.MustCompile(`[",M ](NaN|[+-]Inf)[", ]`).MatchString(svg) {
		t.Fatalf("%v in %d bytes:\n%.3000s", err, len(svg), svg)
	}
	return document.Texts
}

func TestAnyArrayGetsAPictureThatFits(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	values := [][]float64{{0}, {7}, {nan}, {inf, -inf, nan, 1}, {-math.MaxFloat64, math.MaxFloat64}, {0, 5e-324, 1e-320}, {1, 1 + 0x1p-52}, {-3e-9, 1e-9, 4e-9}}
	shapes := [][]int{{1}, {5}, {131}, {3001}, {1, 1}, {1, 300}, {300, 1}, {3, 4}, {37, 61}}
	for i, cycle := range values {
		for j, shape := range shapes {
			last := len(shape) - 1
			layouts := []xp.Layout{xp.Split(), xp.Split(last), xp.Replicated(), xp.Cyclic(0, 1), xp.Cyclic(last, 2), xp.On(xp.Host)}
			size := shape[0] * slices.Concat(shape, []int{1})[1]
			a := xp.From(slices.Repeat(cycle, size)[:size]).Reshape(shape...).Reshard(layouts[(i+j)%len(layouts)])
			t.Run(fmt.Sprint(cycle, shape), func(t *testing.T) {
				checkText(t, func(style display.Style) string { return must(plotOf("a", a).Text(style)) })
				textsOf(t, must(plotOf("a", a).Image()).SVG())
			})
		}
	}
}

func TestALineKeepsItsSpikesAndNamesItsOddValues(t *testing.T) {
	a := xp.Zeros(100000)
	for index, value := range map[int]float64{31234: 777, 70001: -555, 70002: math.NaN(), 5: math.Inf(1)} {
		a.Slice(index).Set(value)
	}
	text := must(plotOf("a", a).Text(display.Style{Width: 80}))
	for _, want := range []string{`(?m)^ 777 ┤▲[ ┊]{18,24}[⠁-⣿]+[ ┊]+\?`, `(?m)^-555 ┤[ ┊]{48,53}[⠁-⣿]`, `\? NaN +▲ \+Inf`} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("nothing matches %s in\n%s", want, text)
		}
	}
}

func TestAFewCyclicElementsAreEachMarkedWithTheirDevice(t *testing.T) {
	text := must(plotOf("a", xp.Arange(5, xp.Cyclic(0, 1).On(3, 1))).Text(display.Style{}))
	if !regexp.MustCompile(`\n +(┌cpu:3─+┌cpu:1─+){2}┌cpu:3─+\n`).MatchString(text) {
		t.Errorf("got\n%s", text)
	}
}

func TestAConstantIsOneShadeThoughItsMeansAreRounded(t *testing.T) {
	text := must(plotOf("a", xp.Zeros(301, 203).Add(0.1)).Text(display.Style{}))
	if !strings.Contains(text, "* 0.1\n") {
		t.Errorf("its scale is not one value:\n%s", text)
	}
}

func TestAPNGHasEachDevicesColourWhereItsBlockIs(t *testing.T) {
	for _, a := range []*xp.Array{xp.Arange(90, xp.Split().On(3, 1, 2)), xp.Zeros(9, 9, xp.Split(1).On(3, 1, 2))} {
		pixels := must(png.Decode(bytes.NewReader(must(plotOf("a", a).Image()).PNG())))
		var order []int
		for x := range pixels.Bounds().Dx() {
			for id := range 8 {
				if pixels.At(x, 300) == display.DeviceRGB(id) {
					order = append(order, id)
				}
			}
		}
		if order = slices.Compact(order); !slices.Equal(order, []int{3, 1, 2}) {
			t.Errorf("shape %v has the colours of %v", a.Shape(), order)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const name = `</text><b a="x">&amp;]]>`
	plot := plotOf(name+"\x1b[2J\x00\uffff", xp.Arange(3))
	if texts := textsOf(t, must(plot.Image()).SVG()); !strings.HasPrefix(texts[0], name) {
		t.Errorf("the title is %q", texts[0])
	}
	if text := must(plot.Text(display.Style{})); strings.Contains(text, "\x1b") {
		t.Errorf("the text is %q", text)
	}
}

// allToAll is rounds in which each device computes, and then sends to each other.
func allToAll(devices, rounds int) picture.Timeline {
	line := picture.Timeline{Name: "<x>", Topology: "pcie", Total: "1 ms", Devices: map[int]string{xp.Host: "host"}}
	for round := range rounds {
		at := time.Duration(round) * 1000
		for from := range devices {
			line.Devices[from] = fmt.Sprint("gpu:", from)
			line.Journal, line.Spans = append(line.Journal, exchange.Entry{Device: from}), append(line.Spans, cost.Span{Start: at, End: at + 250})
			for to := range devices {
				if to != from {
					e := exchange.Entry{Activity: exchange.Sends, Device: from, To: to, Bytes: 8, Purpose: exchange.Purpose{Reason: "Reshard"}}
					line.Journal, line.Spans = append(line.Journal, e), append(line.Spans, cost.Span{Start: at + 500 + time.Duration(to), End: at + 1000 - time.Duration(from)})
				}
			}
		}
	}
	return line
}

func TestATimelineIsBoundedAndCalledModelled(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {4, 1000}, {16, 1}, {64, 2}, {100, 1}} {
		line := allToAll(size[0], size[1])
		checkText(t, line.Text)
		if title := textsOf(t, line.Image().SVG())[0]; title != "modelled, not measured: 1 ms on pcie" {
			t.Errorf("the title is %q", title)
		}
	}
}

func TestALaneShowsEachEntryAtItsTime(t *testing.T) {
	const want = "gpu:0 │A████                 25%\n      │          a↔↔↔↔↔↔↔↔↔  50%\n"
	if text := allToAll(2, 1).Text(display.Style{Width: 32}); !strings.Contains(text, want) {
		t.Errorf("got\n%swant in it\n%s", text, want)
	}
}

func TestALetterOfATimelineCannotBeTakenForAWord(t *testing.T) {
	line := allToAll(2, 1)
	const key = "a = Reshard (16 B in 2 transfers)"
	if text := line.Text(display.Style{}); !strings.Contains(text, key) {
		t.Errorf("got\n%s", text)
	}
	if texts := textsOf(t, line.Image().SVG()); !slices.Contains(texts, key) || !slices.Contains(texts, "↔ Reshard") {
		t.Errorf("the image has %q", texts)
	}
}

func TestNoEventsOverlapOnAThreadOfATrace(t *testing.T) {
	var file struct {
		TraceEvents []struct {
			Name, Cat, Ph string
			Pid, Tid      int
			Ts, Dur       float64
			Args          struct {
				Name, Reason string
				Bytes        int
			}
		}
	}
	if err := json.Unmarshal(allToAll(5, 3).Chrome(), &file); err != nil {
		t.Fatal(err)
	}
	names, free, sent := map[[2]int]string{}, map[[2]int]float64{}, 0
	for _, e := range file.TraceEvents {
		thread := [2]int{e.Pid, e.Tid}
		if e.Ph == "M" {
			names[thread] = e.Args.Name
			continue
		}
		if names[thread] != e.Cat+"s" || names[[2]int{e.Pid}] != fmt.Sprintf("gpu:%d (modelled)", e.Pid-1) || e.Ts < free[thread]-1e-9 {
			t.Fatalf("%+v is on %q, which is free from %v", e, names[thread], free[thread])
		}
		if free[thread] = e.Ts + e.Dur; e.Cat == "send" && e.Args.Reason == "Reshard" {
			sent += e.Args.Bytes
		}
	}
	if sent != 3*5*4*8 {
		t.Errorf("it has %d bytes", sent)
	}
}
