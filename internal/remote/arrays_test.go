package remote_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/dry"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/machine"
	"github.com/xrepl-go/xrepl/internal/remote/remotetest"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func install(t testing.TB, devices []device.Device) {
	must(t, engine.Install(&machine.Machine{Devices: devices, Host: cpu.Host(1 << 30)}))
}

// onRanks has arrays lie on the devices of a job.
func onRanks(t testing.TB, counts ...int) *remotetest.Job {
	j, devices := start(t, counts...)
	install(t, devices)
	return j
}

func TestSteadyLoopMakesNoRoundTrip(t *testing.T) {
	j := onRanks(t, 1, 2, 1)
	u, m := xp.Arange(64).AsType(xp.Float64), xp.Ones(8, 8)
	loop := func(turns int) (trips int) {
		before := j.Traffic()
		for i := range turns {
			u.Slice("1:-1").Set(u.Slice("2:").Add(u.Slice(":-2")).Mul(0.5 - 1/float64(i+9)))
			m = m.MatMul(m).Div(8.0).Eval()
		}
		return j.Traffic().RoundTrips - before.RoundTrips
	}
	if first, later := loop(3), loop(50); first == 0 || later != 0 {
		t.Errorf("the first turns made %d round trips and the later ones %d, want some and none", first, later)
	}
	if sum := m.Sum().Float64s()[0]; sum != 64 {
		t.Errorf("the sum is %v, want 64", sum)
	}
}

func TestArrayDataAvoidsTheController(t *testing.T) {
	const n = 512
	for name, operation := range map[string]func(a *xp.Array) *xp.Array{
		"reshard":    func(a *xp.Array) *xp.Array { return a.Reshard(xp.Split(1)) },
		"all-reduce": func(a *xp.Array) *xp.Array { return collective.AllReduce(a, "sum") },
		"sort":       func(a *xp.Array) *xp.Array { return a.Reshape(-1).Sort() },
		"matmul":     func(a *xp.Array) *xp.Array { return a.MatMul(a) },
	} {
		t.Run(name, func(t *testing.T) {
			matrix := func() *xp.Array { return xp.Arange(n*n).Mul(7919).Mod(1009).AsType(xp.Float64).Reshape(n, n).Eval() }
			install(t, cpu.Open(4, 1<<30))
			want := operation(matrix()).Float64s()
			j, source := onRanks(t, 1, 2, 1), matrix()
			var result *xp.Array
			before := j.Traffic()
			moved := xp.Measure(func() { result = operation(source) }).Moved
			if after := j.Traffic(); moved < 1<<20 || after.Sent+after.Received-before.Sent-before.Received > moved/20 {
				t.Errorf("%d bytes moved, and the link's traffic went from %+v to %+v", moved, before, after)
			}
			if !slices.Equal(result.Float64s(), want) {
				t.Error("the result differs from that of one process")
			}
		})
	}
}

func TestLedgerNamesTheRouteBetweenRanks(t *testing.T) {
	onRanks(t, 2, 1)
	a := xp.Arange(9).Eval()
	text := xp.Measure(func() { a.Slice("1:").Sub(a.Slice(":-1")) }).String()
	if !regexp.MustCompile(`reason +route\n +cpu:0 +cpu:1 .* of Sub +-\n +cpu:1 +cpu:2 .* of Sub +MPI$`).MatchString(text) {
		t.Errorf("the routes are missing from\n%s", text)
	}
}

func TestFullHardwareIsAnErrorOfOneOperation(t *testing.T) {
	j, devices := startWith(t, 2, func(rank int) ([]device.Device, error) { return []device.Device{newCramped(1 << (30 - 5*rank))}, nil })
	install(t, devices)
	a := xp.Arange(10).Eval()
	says(t, "a large array", xp.Try(func() { xp.Ones(1 << 24).Eval() }), "out of memory on cpu:1", "the system refused")
	if sum := a.Sum().Float64s()[0]; sum != 45 {
		t.Errorf("the sum afterwards is %v, want 45", sum)
	}
	must(t, j.End())
}

func TestStandInsPrepareWithBuffersThatNoRankHas(t *testing.T) {
	_, devices := start(t, 1, 1)
	standIn := dry.For(devices[1])
	sort := device.Sort{Rows: 1, Length: 1 << 20, Keys: room(t, standIn, 1<<20).Buffer}
	got, _, err := standIn.Prepare(sort)
	if want, _, _ := cpu.Open(1, 1)[0].Prepare(sort); got != want || got == 0 || err != nil {
		t.Errorf("the scratch is %d, %v; want %d", got, err, want)
	}
	_, err = read(devices[1], room(t, devices[1], 8))
	must(t, err)
}
