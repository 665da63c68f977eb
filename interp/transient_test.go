package interp_test

import (
	"io"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestTheTemporariesOfAStatementKeepNoOldBuffer(t *testing.T) {
	const script = `u := xp.Ones(10000, xp.On(0)).Eval()
xp.Collect()
before := xp.Memory(0).InUse
for range 20 {
	u[1:-1] += 0.1 * (u[:-2] + u[2:] - 2*u[1:-1])
	u /= (u * u).Max().Float()
}
fmt.Println(xp.Memory(0).InUse-before < 8*10000)
`
	if got := runScript(t, script); got != "true\n" {
		t.Errorf("the loop has left a dead block behind: got %q", got)
	}
}

func TestAWriteDoesNotLookAgainAtTheTemporariesOfEarlierOnes(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection would hide them
	for _, statement := range []string{
		"u[1:-1] += 0.1 * (u[:-2] + u[2:] - 2*u[1:-1])",
		"u[:] = 0.5*u + 0.25*u[::-1]",
		"u /= (u*u + 1).Max().Float()",
	} {
		session := interp.NewSession(interp.Options{Stdout: io.Discard})
		allocations := func(cell string) float64 {
			return testing.AllocsPerRun(1, func() { execute(t, session, cell) })
		}
		allocations("u := xp.Ones(100, xp.On(0)).Eval(); func steps() { for range 100 { " + statement + " } }")
		if early, late := allocations("steps()"), allocations("steps()"); late > 1.2*early {
			t.Errorf("%s: 100 steps allocate %.0f times at first, and %.0f times later", statement, early, late)
		}
	}
}

func TestAnArrayThatIsUsedAgainKeepsItsValuesUnderWrites(t *testing.T) {
	for body, want := range map[string]string{
		"b := a*2 + 1; a += 5; return b":                                      "[1 3 5 7]",
		"return a*2 + func() *xp.Array { a += 5; return a }()":                "[5 8 11 14]",
		"b := a * 2; a += 5; a += b; return a":                                "[5 8 11 14]",
		"b := a * 2; a += b; a += b; return a":                                "[0 5 10 15]",
		"b := a * 2; for range 2 { a += b }; return a":                        "[0 5 10 15]",
		"var b any = a * 2; a += b; a += b; return a":                         "[0 5 10 15]",
		"b := a * 2; _ = b.Sum(); a += 5; return b":                           "[0 2 4 6]",
		"b := a * 2; view := b[1:]; a += b; return view":                      "[2 4 6]",
		"b := a * 2; sum := b.Sum; sum(); a += 5; return sum()":               "[12]",
		"a[1:] += a[:-1] * 2; return a":                                       "[0 1 4 7]",
		"a += a[::-1]*2 + a; return a":                                        "[6 6 6 6]",
		"b := a*2 + 1; c := b*b - b; a += c; a[1:] -= a[:-1] * 1; return c+b": "[1 9 25 49]",
	} {
		script := "func f(a *xp.Array) *xp.Array { " + body + " }\nfmt.Println(f(xp.Arange(4).Eval()).Ints())\n"
		if got := strings.TrimSpace(runScript(t, script)); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}
