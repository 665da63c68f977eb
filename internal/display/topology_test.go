package display_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/topology"
)

func drawn(t *testing.T, machine *topology.Topology, err error, devices int) string {
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for id := range devices {
		names = append(names, fmt.Sprint("gpu:", id))
	}
	return display.Topology(machine, names, display.Style{})
}

func TestADrawingShowsWhatDevicesShare(t *testing.T) {
	for _, c := range []struct {
		text    string
		devices int
		want    string
	}{
		{"link bus: 1 GB/s, 1 us, shared by 2\nlink ring: 9 GB/s, 1 us, within 3", 4, `
  host
  ├─ bus
  │  ├─ gpu:0 ─┐ ring
  │  └─ gpu:1 ─┤
  └─ bus       │
     ├─ gpu:2 ─┘
     └─ gpu:3
`},
		{"link own: 1 GB/s, 1 us\nlink net: 1 GB/s, 1 us, shared by 2\nlink fast: 9 GB/s, 1 us, within 8", 100, `
  host
  ├─ net
  │  ├─ own ── gpu:0 ──────────────┐ fast
  │  └─ own ── gpu:1 ──────────────┤
  └─ 49 more, for gpu:2 to gpu:99  ⋮
`},
	} {
		machine, err := topology.Parse("f", c.text)
		if got := drawn(t, machine, err, c.devices); !strings.Contains(got, c.want+"\n") {
			t.Errorf("got\n%s\nwant%s", got, c.want)
		}
	}
}

func TestEveryDrawingFitsAScreenAndNamesTheLastDevice(t *testing.T) {
	widest := "link " + strings.Repeat("s", 20) + ": 24.8 GB/s, 1.25 us, within 1000\n"
	for level := range 7 {
		widest += fmt.Sprintf("link %020d: 24.8 GB/s, 1.25 us, shared by %d\n", level, max(1, 2048*min(level, 1)))
	}
	for _, spec := range append(topology.Presets(), widest) {
		machine, err := topology.Load(spec)
		if spec == widest {
			machine, err = topology.Parse("f", spec)
		}
		for _, devices := range []int{1, 2, 3, 4, 5, 8, 9, 10, 16, 17, 18, 64, 1023, 1024} {
			got := drawn(t, machine, err, devices)
			lines, fits := strings.Split(got, "\n"), strings.Contains(got, fmt.Sprint("gpu:", devices-1))
			for _, line := range lines {
				fits = fits && utf8.RuneCountInString(line) <= 80
			}
			if !fits || len(lines) > 48 {
				t.Errorf("%d devices give\n%s", devices, got)
			}
		}
	}
}
