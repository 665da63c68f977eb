package oracle

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/machine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

var (
	firstSeed = flag.Int("seed", 1, "the seed of the first program")
	programs  = flag.Int("programs", 0, "how many programs to run; 0 is a quick sample")
	only      = flag.String("only", "", "the operations to draw, with commas between them; the default is all")
	patience  = flag.Int("mismatches", 3, "how many mismatches end the test")

	kind = cmp.Or(os.Getenv("XREPL_TEST_DEVICES"), "cpu")
)

// distant is a device that cannot reach its peers by a better route than worst.
type distant struct {
	device.Device
	worst device.Route
}

func (d distant) RouteFrom(peer int) device.Route { return min(d.Device.RouteFrom(peer), d.worst) }

var installed string

// install opens the devices of a seed, which ten seeds in a row share, and describes them.
func install(t *testing.T, seed int) string {
	devices := fmt.Sprintf("%s:%d", kind, 1+(seed/10+3)%7)
	route := []device.Route{device.Direct, device.Paired, device.Relay}[seed/10%3]
	if name := fmt.Sprintf("%s, route %d", devices, route); name != installed {
		m, err := machine.Open(devices, 1<<30)
		if err != nil {
			t.Fatal(err)
		}
		for i, d := range m.Devices {
			m.Devices[i] = distant{d, route}
		}
		if err := engine.Install(m); err != nil {
			t.Fatal(err)
		}
		installed = name
	}
	return installed
}

// named returns the rows of some operations, or all rows.
func named(t *testing.T, names string) []operation {
	rows := slices.DeleteFunc(slices.Clone(operations), func(o operation) bool {
		return names != "" && !slices.Contains(strings.Split(names, ","), o.name)
	})
	if len(rows) == 0 {
		t.Fatalf("no operation is named %s", names)
	}
	return rows
}

func TestRandomProgramsAgreeWithNumPy(t *testing.T) {
	judge, rows, folder := startJudge(t), named(t, *only), t.TempDir()
	count := cmp.Or(*programs, map[string]int{"cpu": 210}[kind], 20) // A GPU compiles a kernel for most calls.
	calls, refused, mismatches, answered := 0, 0, 0, map[string]bool{}
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		devices := install(t, seed)
		r := generate(seed, rows, folder, nil)
		if verdict := judge(r); verdict != "" {
			r, verdict = shrink(r, verdict, judge)
			t.Errorf("seed %d, on %s:\n%v%s", seed, devices, r, verdict)
			if mismatches++; mismatches == *patience {
				t.FailNow()
			}
		}
		for _, o := range r.trace {
			if calls++; o.Error != "" {
				refused++
			} else {
				answered[o.Name] = true
			}
		}
	}
	t.Logf("%d programs made %d calls of %d operations; %d calls were errors", count, calls, len(answered), refused)
	for _, o := range rows {
		if !answered[o.name] && count >= 10*len(rows) {
			t.Errorf("no call of %s had a result", o.name)
		}
	}
}

func TestEveryMethodOfArrayIsAnOperation(t *testing.T) {
	// These have no meaning in NumPy, or are called to compare each result.
	others := strings.Fields("Blocks DType Format Layout Mode Overview Shape StateOn")
	for method := range reflect.TypeFor[*xp.Array]().Methods() {
		if !slices.Contains(others, method.Name) && !slices.ContainsFunc(operations, func(o operation) bool { return o.name == method.Name }) {
			t.Errorf("%s has no row", method.Name)
		}
	}
}

// onFloats applies a fault to results of Float32 and Float64 alone, which only their values give away.
func onFloats(a *xp.Array, fault func(a *xp.Array, ulp float64) *xp.Array) *xp.Array {
	if ulp, ok := map[xp.DType]float64{xp.Float32: 0x1p-23, xp.Float64: 0x1p-52}[a.DType()]; ok {
		return fault(a, ulp)
	}
	return a
}

func offBy(ulps float64, a *xp.Array) *xp.Array {
	return onFloats(a, func(a *xp.Array, ulp float64) *xp.Array { return a.Mul(1 + ulps*ulp) })
}

func TestPlantedFaultsAreFound(t *testing.T) {
	if kind != "cpu" {
		t.Skip("this tests the judge, which is the same for all devices")
	}
	judge := startJudge(t)
	for _, c := range []struct {
		fault, name string
		wrong       any
	}{
		{"one ULP", "Div", func(x, y any) *xp.Array { return offBy(1, xp.Div(x, y)) }},
		{"twenty ULPs", "Exp", func(x any) *xp.Array { return offBy(20, xp.Exp(x)) }},
		{"one ULP of an exact sum", "Sum", func(a *xp.Array, axes ...int) *xp.Array { return offBy(1, a.Sum(axes...)) }},
		{"a lost sign of zero", "Neg", func(x any) *xp.Array {
			return onFloats(xp.Neg(x), func(a *xp.Array, _ float64) *xp.Array { return a.Add(0) })
		}},
		{"a lost NaN", "Max", func(a *xp.Array, axes ...int) *xp.Array {
			return onFloats(a, func(a *xp.Array, _ float64) *xp.Array { return xp.Where(a.IsNaN(), math.Inf(-1), a) }).Max(axes...)
		}},
		{"a wider dtype", "Mean", func(a *xp.Array, axes ...int) *xp.Array {
			return onFloats(a.Mean(axes...), func(a *xp.Array, _ float64) *xp.Array { return a.AsType(xp.Float64) })
		}},
		{"a copy for a view", "T", func(a *xp.Array) *xp.Array { return a.T().Copy() }},
		{"a missing error", "Transpose", func(a *xp.Array, axes ...int) *xp.Array {
			_ = xp.Try(func() { a = a.Transpose(axes...) })
			return a
		}},
		{"ties in the wrong order", "ArgSort", func(a *xp.Array, axis ...int) *xp.Array {
			a.ArgSort(axis...)
			last := append(axis, -1)[0]
			return xp.Sub(a.Shape()[(last+a.NDim())%a.NDim()]-1, a.Flip(last).ArgSort(last))
		}},
		{"a variance in one pass", "Var", func(a *xp.Array, axes ...int) *xp.Array {
			if a.DType() != xp.Float64 || !a.IsFinite().All().Bool() {
				return a.Var(axes...)
			}
			return a.Mul(a).Mean(axes...).Sub(a.Mean(axes...).Pow(2))
		}},
		{"a hundred ULPs of a product", "MatMul", func(a, b *xp.Array, spec ...any) *xp.Array { return offBy(100, a.MatMul(b, spec...)) }},
		{"a hundred ULPs of a transform", "IRFFT", func(a *xp.Array, n int, axes ...int) *xp.Array { return offBy(100, a.IRFFT(n, axes...)) }},
	} {
		t.Run(c.fault, func(t *testing.T) {
			install(t, 1)
			rows := named(t, c.name+",Set")
			for seed := range 200 {
				r := generate(seed, rows, "", map[string]any{c.name: c.wrong})
				if verdict := judge(r); verdict != "" && r.crash == "" && judge(generate(seed, rows, "", nil)) == "" {
					return
				}
			}
			t.Errorf("200 programs missed it in %s", c.name)
		})
	}
}
