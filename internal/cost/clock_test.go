package cost

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/topology"
)

type entries = []exchange.Entry

// plainMachine takes a millisecond for each 1,000 bytes on a link, or each 10,000 in memory.
const plainMachine = `
memory: 10 MB/s
launch: 1 ms
float32: 1 MFLOP/s
float64: 500 kFLOP/s
host memory: 1 MB/s
link own: 1 MB/s, 0 s
link uplink: 1 MB/s, 2 ms, shared by 2`

func parsed(t testing.TB, text string) *topology.Topology {
	machine, err := topology.Parse("test", text)
	if err != nil {
		t.Fatal(err)
	}
	return machine
}

func timeline(machine *topology.Topology, journal entries) ([]Span, time.Duration) {
	clock := NewClock(machine)
	spans := clock.Trace(make([]Span, 0, len(journal)), journal)
	return spans, clock.Total()
}

func send(step, from, to int, bytes int64) exchange.Entry {
	return exchange.Entry{Activity: exchange.Sends, Step: step, Device: from, To: to, Bytes: bytes}
}

func TestSchedulesWorkedOutByHand(t *testing.T) {
	for _, c := range []struct {
		rule    string
		journal entries
		want    string // in milliseconds
	}{
		{"nothing takes no time", nil, "0"},
		{"devices work side by side, each in order", entries{{Read: 20e3}, {Device: 1, Written: 5e3, Wasted: 5e3}, {}}, "0-3 0-2 3-4 4"},
		{"the slower of memory and arithmetic counts", entries{{Read: 20e3, Arithmetic: 1e3}, {Read: 20e3, Arithmetic: 3e3, Precision: kernel.Float64}}, "0-3 3-10 10"},
		{"Host has its own speed", entries{{Device: device.Host, Read: 4e3}}, "0-5 5"},
		{"directions do not contend", entries{send(1, 0, 1, 4e3), send(1, 1, 0, 4e3)}, "0-4 0-4 4"},
		{"a device's port is shared", entries{send(1, 0, 1, 1e3), send(1, 2, 1, 3e3)}, "0-2 0-6 6"},
		{"an uplink is shared", entries{send(1, 0, 2, 3e3), send(1, 1, 3, 3e3)}, "0-8 0-8 8"},
		{"a latecomer shares what is left", entries{{Device: 1}, send(1, 0, 2, 3e3), send(1, 1, 3, 1e3)}, "0-1 0-6 1-5 6"},
		{"an earlier step is served first", entries{send(1, 0, 2, 3e3), send(2, 1, 3, 3e3)}, "0-5 0-8 8"},
		{"a transfer holds both ends, and no others", entries{{Device: 1}, send(1, 0, 1, 2e3), {}, {Device: 1}, {Device: 2}}, "0-1 1-3 3-4 3-4 0-1 4"},
		{"all wait for the host", entries{send(1, 0, device.Host, 1e3), {Device: 3}}, "0-3 3-4 4"},
		{"an interior hides its halos", entries{{Read: 50e3, Beside: 2}, send(1, 1, 0, 1e3), send(2, 1, 0, 1e3), send(3, 1, 0, 1e3)}, "0-6 0-1 1-2 6-7 7"},
		{"combining hides behind what arrives", entries{send(1, 1, 0, 5e3), {Step: 1}, {Step: 1}, {}}, "0-5 0-1 1-5 5-6 6"},
		{"and the other way round", entries{{Device: 1}, send(1, 1, 0, 1e3), {Step: 1, Read: 30e3}}, "0-1 1-2 1-5 5"},
	} {
		spans, total := timeline(parsed(t, plainMachine), c.journal)
		var got strings.Builder
		for _, s := range spans {
			fmt.Fprintf(&got, "%.6g-%.6g ", s.Start.Seconds()*1e3, s.End.Seconds()*1e3)
		}
		if fmt.Fprintf(&got, "%.6g", total.Seconds()*1e3); got.String() != c.want {
			t.Errorf("%s: got %s, want %s", c.rule, got.String(), c.want)
		}
	}
}

func TestAnAbsurdTimeDoesNotWrapAround(t *testing.T) {
	if _, total := timeline(parsed(t, "link wire: 1 kB/s, 0 s"), entries{send(1, 0, 1, 1<<60)}); total != math.MaxInt64 {
		t.Errorf("got %v", total)
	}
}

func TestScheduleIsThatOfABruteForceSimulation(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		text := fmt.Sprintf("memory: 10 MB/s\nlaunch: %d ms\nhost memory: 2 MB/s\n", r.IntN(3))
		for i, scope := range []string{"shared by 1", "shared by 2", "shared by 4", "shared by all", fmt.Sprint("within ", 2+r.IntN(4))} {
			if i == int(seed%4) || r.IntN(2) == 0 {
				text += fmt.Sprintf("link l%d: %d MB/s, %d ms, %s\n", i, 1+r.IntN(4), r.IntN(3), scope)
			}
		}
		machine, parts := parsed(t, text), randomParts(r, 2+r.IntN(8))
		journal := slices.Concat(parts...)
		spans, total := timeline(machine, journal)
		last := time.Duration(0)
		for i, want := range simulate(machine, journal) {
			if last = max(last, spans[i].End); math.Abs(spans[i].Start.Seconds()-want.start)+math.Abs(spans[i].End.Seconds()-want.end) > 3e-9 {
				t.Fatalf("seed %d, on\n%sentry %d of %+v\nhas %v, want %v", seed, text, i, journal, spans[i], want)
			}
		}
		clock := NewClock(machine)
		for _, part := range parts {
			clock.Run(part)
		}
		if total != last || clock.Total() != last {
			t.Fatalf("seed %d: the total is %v, and in parts %v; want %v", seed, total, clock.Total(), last)
		}
	}
}

// randomParts returns a journal, cut after each operation.
func randomParts(r *rand.Rand, devices int) (parts []entries) {
	steps := 0
	work := func(on int) exchange.Entry { return exchange.Entry{Device: on, Read: r.Int64N(50e3)} }
	for range 12 {
		var part entries
		moves := r.IntN(3)
		for _, on := range r.Perm(devices)[:r.IntN(devices)] {
			e := work(on)
			e.Beside = moves * r.IntN(2)
			part = append(part, e)
		}
		for range moves {
			steps++
			for range 1 + r.IntN(12) {
				ends := r.Perm(devices)
				if r.IntN(30) == 0 {
					ends[r.IntN(2)] = device.Host
				}
				part = append(part, send(steps, ends[0], ends[1], 1e3*(1+r.Int64N(6))))
			}
		}
		if moves == 1 {
			e := work(part[len(part)-1].To)
			e.Step = steps
			part = append(part, e)
		}
		parts = append(parts, part)
	}
	return parts
}

// simulate follows the rules of the package word for word: each entry looks at all earlier ones, and each lane counts down bytes.
func simulate(machine *topology.Topology, journal entries) []span {
	spans, free, steps := make([]span, len(journal)), map[int]float64{}, make([]int, len(journal)+1)
	on := func(e exchange.Entry, id int) bool {
		return e.Device == id || e.Activity == exchange.Sends && e.To == id
	}
	for i, e := range journal {
		steps[i+1] = max(steps[i], e.Step)
		sends, s := e.Activity == exchange.Sends, &spans[i]
		for j, earlier := range journal[:i] {
			shares := on(earlier, e.Device) || sends && on(earlier, e.To)
			switch {
			case e.Step != 0 && earlier.Step == e.Step:
				if !sends && earlier.To == e.Device {
					*s = span{max(s.start, spans[j].start), max(s.end, spans[j].end)}
				}
			case shares && sends && e.Step <= steps[j]+earlier.Beside:
				s.start = max(s.start, spans[j].start)
			case shares, earlier.Activity == exchange.Sends && on(earlier, device.Host):
				s.start = max(s.start, spans[j].end)
			}
		}
		switch first := slices.IndexFunc(journal, func(o exchange.Entry) bool { return o.Step == e.Step }); {
		case !sends && e.Device == device.Host:
			s.end = max(s.end, s.start+machine.Launch+float64(e.Read)/2e6)
		case !sends:
			s.end = max(s.end, s.start+machine.Launch+float64(e.Read)/10e6)
		case i+1 == len(journal) || journal[i+1].Step != e.Step || journal[i+1].Activity != exchange.Sends:
			simulateStep(machine, journal[first:i+1], spans[first:], free)
		}
	}
	return spans
}

func simulateStep(machine *topology.Topology, transfers entries, spans []span, free map[int]float64) {
	left, latencies := map[topology.Lane]map[int]float64{}, map[int]float64{}
	for i, e := range transfers {
		var route []topology.Lane
		route, latencies[i] = machine.Route(nil, e.Device, e.To)
		spans[i].end = spans[i].start + latencies[i]
		for _, lane := range route {
			if left[lane] == nil {
				left[lane] = map[int]float64{}
			}
			left[lane][i] = float64(e.Bytes)
		}
	}
	for lane, bytes := range left {
		now := free[lane.ID]
		for len(bytes) > 0 {
			active, until := []int(nil), math.Inf(1)
			for i := range bytes {
				if spans[i].start <= now {
					active = append(active, i)
				} else {
					until = min(until, spans[i].start)
				}
			}
			rate := lane.Bandwidth / float64(len(active))
			for _, i := range active {
				until = min(until, now+bytes[i]/rate)
			}
			for _, i := range active {
				if bytes[i] -= rate * (until - now); bytes[i] < 1e-6 {
					delete(bytes, i)
					spans[i].end = max(spans[i].end, until+latencies[i])
				}
			}
			now = until
		}
		free[lane.ID] = now
	}
}

// Sizes and starts all differ, which is the most work for the lanes.
func BenchmarkAllToAll(b *testing.B) {
	cluster, err := topology.Load("cluster")
	if err != nil {
		b.Fatal(err)
	}
	for _, n := range []int{64, 1024} {
		b.Run(fmt.Sprint(n, " devices"), func(b *testing.B) {
			r, journal := rand.New(rand.NewPCG(1, 1)), entries(nil)
			for on := range n {
				journal = append(journal, exchange.Entry{Device: on, Read: r.Int64N(1 << 30)})
			}
			for i := range n * n {
				if i/n != i%n {
					journal = append(journal, send(1, i/n, i%n, 1+r.Int64N(1<<20)))
				}
			}
			for b.Loop() {
				timeline(cluster, journal)
			}
		})
	}
}
