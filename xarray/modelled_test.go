package xarray_test

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/cost"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/machine"
	"github.com/xrepl-go/xrepl/internal/topology"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// onModel runs the rest of a test on dry devices, with a preset.
func onModel(t testing.TB, preset string, devices int) {
	m, err := machine.Open(fmt.Sprint("dry:", devices), 0)
	same(t, "opening", err, nil)
	same(t, "installing", engine.Install(m), nil)
	modelled, err := topology.Load(preset)
	same(t, "loading", err, nil)
	same(t, "choosing", engine.SetTopology(modelled), nil)
	installed = setup{}
	t.Cleanup(func() {
		useUsual()
		same(t, "restoring", engine.SetTopology(topology.Default()), nil)
	})
}

func modelledSeconds(f func()) float64 { return xp.Measure(f).Modeled.Seconds() }

func within15Percent(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got/want-1) > 0.15 {
		t.Errorf("%s: modelled %.4g, want about %.4g", what, got, want)
	}
}

func TestModelledLinksAreNearThePublishedFigures(t *testing.T) {
	const bytes = 1 << 30
	for _, c := range []struct {
		preset   string
		from, to int
		want     float64 // GB/s
	}{
		{"nvlink", 0, 7, 370}, {"cluster", 0, 1, 370},
		{"pcie", 0, 1, 24.8}, {"pcie", 0, 15, 24.8}, {"pcie", xp.Host, 3, 24.8},
		{"nvlink", xp.Host, 0, 55}, {"nvlink", 0, xp.Host, 55},
		{"cluster", 0, 15, 50},
	} {
		onModel(t, c.preset, 16)
		a := xp.Zeros(bytes, xp.Uint8, xp.On(c.from)).Eval()
		within15Percent(t, fmt.Sprint(c), bytes/modelledSeconds(func() { a.Reshard(xp.On(c.to)) })/1e9, c.want)
	}

	onModel(t, "nvlink", 8)
	one, large := xp.Zeros(1, xp.On(0)).Eval(), xp.Zeros(8<<32, xp.Float32).Eval()
	within15Percent(t, "latency", modelledSeconds(func() { one.Reshard(xp.On(1)) }), 2e-6)
	ring := modelledSeconds(func() { collective.AllReduce(large, "sum", collective.Ring()) })
	within15Percent(t, "bus bandwidth", (16<<30)/ring*2*7/8, 367e9)
}

func TestDevicesContendForWhatTheyShare(t *testing.T) {
	const block = 1 << 30
	for preset, slowest := range map[string]float64{
		"nvlink":  7. / 8 / 370e9,      // a device's port
		"pcie":    2 * 6. / 8 / 24.8e9, // a switch's uplink
		"cluster": 4 * 4. / 8 / 50e9,   // a node's port
	} {
		onModel(t, preset, 8)
		a := xp.Zeros(8<<15, block>>15, xp.Uint8).Eval()
		if got := modelledSeconds(func() { a.Reshard(xp.Split(1)) }); math.Abs(got/(block*slowest)-1) > 0.002 {
			t.Errorf("%s: got %g s, want %g", preset, got, block*slowest)
		}
	}
}

// The times are an H200's, from docs/performance.md.
func TestModelledKernelsAreNearTheMeasuredOnes(t *testing.T) {
	onModel(t, "nvlink", 1)
	zeros := func(shape ...int) *xp.Array { return xp.Zeros(shape, xp.Float32).Eval() }
	a, b, c, m, k, values := zeros(1<<28), zeros(1<<28), zeros(1<<28), zeros(1<<14, 1<<14), zeros(8192, 8192), zeros(1<<28).Reshard(xp.On(xp.Host))
	for milliseconds, work := range map[float64]func(){
		0.508: func() { a.Copy() },
		0.743: func() { a.Add(b) },
		0.973: func() { a.Mul(b).Add(c) },
		0.735: func() { a.Mul(a).Add(b.Mul(b)).Sqrt().Mul(c).Sum() },
		0.510: func() { a.Exp() },
		0.251: func() { a.Sum() },
		0.602: func() { a.CumSum() },
		0.529: func() { m.T().Copy() },
		0.595: func() {
			m.Slice(":-2, 1:-1").Add(m.Slice("2:, 1:-1")).Add(m.Slice("1:-1, :-2")).Add(m.Slice("1:-1, 2:")).Mul(0.25)
		},
		4.72:  func() { a.Shuffle() },
		21.86: func() { k.MatMul(k) },
		24.1:  func() { values.Reshard(xp.On(0)) },
	} {
		within15Percent(t, "milliseconds", 1e3*modelledSeconds(work), milliseconds)
	}
}

func journalOf(f func()) []exchange.Entry {
	meter := engine.StartWatch(&exchange.Detail{Transfers: true})
	f()
	return meter.Stop().Journal
}

func TestTheJournalHasEachPieceOfWorkOnce(t *testing.T) {
	on(t, 2, 1<<30)
	a, m := xp.Arange(2000, xp.Int32).Eval(), xp.Ones(100, 100, xp.Float32, xp.On(0)).Eval()
	large, wide := xp.Zeros(4<<20, xp.Uint8).Eval(), xp.Zeros(4, 6, xp.Uint8).Eval()
	for want, work := range map[string]func(){ // a kernel's bytes are those read, written and wasted
		"0 fill 0/40/0":            func() { xp.Ones(5, xp.On(0)).Eval() },
		"0 Mul, Add 40000/40000/0": func() { m.Mul(m).Add(m.T()).Eval() },
		"0 Add 40000/40000/0":      func() { m.Add(m.Slice(0)).Eval() },
		"0 Sum 40000/400/0":        func() { m.Sum(0).Eval() },
		"0 Neg 20000/20000/19996":  func() { m.Slice(":, ::2").Neg().Eval() },
		"0 Neg 400/400/6000":       func() { m.Slice(":, 0").Neg().Eval() },
		"0 Neg 800/800/5600":       func() { m.Slice(":, :2").Neg().Eval() },
		"0 MatMul 80000/40000/0":   func() { m.MatMul(m) },
		"0 copy 6/6/3 beside 1; 1 copy 6/6/3 beside 1; step 1: 0>1 6; step 1: 1>0 6": func() { wide.Reshard(xp.Split(1)) },
		"step 1: 0>1 4; 0 Sub 4000/3996/0; 1 Sub 4008/4000/0":                        func() { a.Slice("1:").Sub(a.Slice(":-1")).Eval() },
		"step 1: 1>0 4000; step 1: 0 Add 8000/4000/0; step 2: 0>1 4000":              func() { collective.AllReduce(a, "sum", collective.Tree()) },
		"0 Add 2097152/2097151/0 beside 1; 1 Add 2097152/2097151/0 beside 1; step 1: 0>1 1; 1 Add 2/1/0": func() {
			large.Slice("1:").Add(large.Slice(":-1")).Eval()
		},
		"step 1: 0>-1 4": func() { m.At(0, 0) },
		"":               func() { _ = m.String() },
	} {
		var lines []string
		for _, e := range journalOf(work) {
			line := fmt.Sprintf("%d %s %d/%d/%d", e.Device, e.Name(), e.Read, e.Written, e.Wasted)
			if e.Activity == exchange.Sends {
				line = fmt.Sprintf("%d>%d %d", e.Device, e.To, e.Bytes)
			}
			if e.Step > 0 {
				line = fmt.Sprintf("step %d: %s", e.Step, line)
			}
			lines = append(lines, strings.TrimSuffix(fmt.Sprint(line, " beside ", e.Beside), " beside 0"))
		}
		if got := strings.Join(lines, "; "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAReadIsAStepAfterTheMoveBeforeIt(t *testing.T) {
	a := xp.Arange(4, xp.On(0)).Eval()
	s := xp.Measure(func() { a.Reshard(xp.On(1)).At(0) })
	prints(t, "2 1 2", len(s.Transfers), s.Transfers[0].Step, s.Transfers[1].Step)
}

func TestModelledTimeIsTheSameOnEveryKindAndRoute(t *testing.T) {
	times := func() (times []time.Duration) {
		m := xp.Ones(600, 500, xp.Float32).Eval()
		for _, work := range []func(){
			func() { m.Reshard(xp.Split(1)) },
			func() { m.T().Reshard(xp.On(xp.Host)) },
			func() { m.Slice("1:").Sub(m.Slice(":-1")).Sum().Reshard(xp.On(0)) },
			func() { m.MatMul(m.T()) },
			func() { m.CumSum(0) },
			func() { xp.From(make([]float32, 1000)) },
			func() { collective.AllReduce(m, "sum", collective.Ring()) },
			func() { collective.AllReduce(m, "sum", collective.Tree()) },
			func() { collective.AllReduce(m, "sum", collective.Direct()) },
		} {
			times = append(times, xp.Measure(work).Modeled)
		}
		return times
	}
	onModel(t, "pcie", 4)
	want := times()
	for _, route := range []device.Route{device.Direct, device.Paired, device.Relay} {
		use(setup{4, route, 0})
		same(t, fmt.Sprint("route ", route), times(), want)
	}
}

func TestMeasureModelsALongLoopWithoutKeepingIt(t *testing.T) {
	onModel(t, "nvlink", 4)
	a := xp.Zeros(1024).Eval()
	loop := func(n int) func() {
		return func() {
			for i := range n {
				if a.Set(a.Add(1)); i%100 == 0 {
					collective.AllReduce(a, "sum", collective.Ring())
				}
			}
		}
	}
	whole := cost.NewClock(engine.Topology())
	whole.Run(journalOf(loop(3000)))
	same(t, "the time of a journal in parts", xp.Measure(loop(3000)).Modeled, whole.Total())

	heapAfter := func(n int) int64 {
		loop(n)()
		xp.Collect() // or else the leases of dropped arrays would count, and more of them on a busy machine
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	var grown int64
	xp.Measure(func() {
		before := heapAfter(3000)
		grown = heapAfter(10_000) - before // their entries are some 6 MiB
	})
	if grown > 2<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func BenchmarkMeasure(b *testing.B) {
	onModel(b, "cluster", 4)
	a := xp.Zeros(1024).Eval()
	loop := func(b *testing.B) {
		for range b.N {
			a.Set(a.Add(1))
		}
	}
	b.Run("a loop without it", loop)
	b.Run("a loop", func(b *testing.B) { xp.Measure(func() { loop(b) }) })
	for _, n := range []int{64, 1024} {
		b.Run(fmt.Sprint("a reshard on ", n), func(b *testing.B) {
			onModel(b, "cluster", n)
			m := xp.Zeros(1<<17, 1<<17).Eval()
			for b.Loop() {
				xp.Measure(func() { m.Reshard(xp.Split(1)) })
			}
		})
	}
}

func TestARingOfSendRecvTakesOneTransfersTime(t *testing.T) {
	onModel(t, "nvlink", 8)
	const bytes, oneTransfer, oneKernel = 370 << 20, 370<<20/370e9 + 2e-6, 2*370<<20/4.2e12 + 5e-6
	a := xp.Zeros(8*bytes, xp.Uint8).Eval()
	for want, rank := range map[float64]func(c *collective.Comm, own *xp.Array, next, last int){
		oneTransfer: func(c *collective.Comm, own *xp.Array, next, last int) { c.SendRecv(own, next, last) },
		2*oneTransfer + 2*oneKernel: func(c *collective.Comm, own *xp.Array, next, last int) {
			c.SendRecv(c.SendRecv(own.Add(1), next, last).Add(1), next, last)
		},
		7 * oneTransfer: func(c *collective.Comm, own *xp.Array, next, last int) { // what is passed on must arrive first
			if c.Rank() > 0 {
				own = c.Recv(last)
			}
			if next > 0 {
				c.Send(own, next)
			}
		},
	} {
		got := modelledSeconds(func() {
			same(t, "running", collective.Run(func(c *collective.Comm) { rank(c, a.Block(c.Rank()), (c.Rank()+1)%8, (c.Rank()+7)%8) }), nil)
		})
		if math.Abs(got/want-1) > 0.001 {
			t.Errorf("modelled %g s, want %g", got, want)
		}
	}
}
