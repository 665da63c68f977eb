package translate_test

import (
	"fmt"
	"testing"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestAFaultNamesTheExpression(t *testing.T) {
	for statement, want := range map[string]string{
		`a[n] = 1`:                           "a[3]: index out of range with length 3",
		`a[n] = a[-n]`:                       "a[-3]: index out of range with length 3",
		`_ = a[uint(i)-1]`:                   "a[18446744073709551615]: index out of range with length 3",
		`_ = a[uint8(i)-1]`:                  "a[255]: index out of range with length 3",
		`_ = a[int8(i)-1]`:                   "a[-1]: index out of range with length 3",
		`k := 7; var m [2]int; m[k]++`:       "m[7]: index out of range with length 2",
		`var m [4][2]int; m[n%2][n] = 1`:     "m[n%2][3]: index out of range with length 2",
		`a[1:][n-1]++`:                       "a[1:][2]: index out of range with length 2",
		`var s []int; s[i] = s[i]`:           "s[0]: index out of range with length 0",
		`xp.AtomicAdd(a, n, 1)`:              "a[3]: index out of range with length 3",
		`_ = a[1 : n+1]`:                     "a[1:4]: slice bounds out of range with length 3",
		`_ = a[:1][n:]`:                      "a[:1][3:1]: slice bounds out of range with capacity 3",
		`_ = a[:i-1]`:                        "a[0:-1]: slice bounds out of range with length 3",
		`_ = a[0:n:2]`:                       "a[:3:2]: slice bounds out of range with length 3",
		`_ = [4]int(a)`:                      "[4]int(a): the slice is too short, with length 3",
		`a[0] = n / i`:                       "n / i: integer division by zero",
		`a[0] %= i`:                          "a[0] %= i: integer division by zero",
		`zero := 0; a[0] = n % zero`:         "n % zero: integer division by zero",
		`a[0] = 1 << int8(-n)`:               "1 << int8(-n): negative shift count -3",
		`panic("100% wrong")`:                "panic: 100% wrong",
		`_ = 1 / float64(i); _ = n >> 10000`: "",
	} {
		k := kernelOf(t, gokernel.For, "func k(i int, a []int, n int) {\n"+statement+"\n}")
		if got := run(t, k, threads(1), make([]int, 3), 3); got != want {
			t.Errorf("%s: got %q, want %q", statement, got, want)
		}
		for _, check := range k.Checks {
			if check.Pos.Filename != "k.go" || check.Pos.Line != 3 {
				t.Errorf("%s: a check is at %v", statement, check.Pos)
			}
		}
	}
}

func TestAtomicAddConvertsItsValue(t *testing.T) {
	k := kernelOf(t, gokernel.For, `func k(i int, small []uint8, floats []float32, z []complex128, x float64) {
		xp.AtomicAdd(small, 0, 100.0)
		xp.AtomicAdd(small[1:], 0, -i)
		xp.AtomicAdd(floats, 0, i)
		xp.AtomicAdd(floats, 1, x)
		xp.AtomicAdd(z, 0, 1i)
		xp.AtomicAdd(z, 0, x)
		var own [2]float32
		xp.AtomicAdd(own[:], 1, 0.25)
		xp.AtomicAdd(floats, 2, own[1])
	}`)
	small, floats, z := make([]uint8, 2), make([]float32, 3), make([]complex128, 1)
	run(t, k, threads(3), small, floats, z, kernel.Float(0.5))
	if got, want := fmt.Sprintf("%d %v %v", small, floats, z), "[44 253] [3 1.5 0.75] [(1.5+3i)]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A proof needs to see the guards, the bounds of the loops, and indices with nothing added.
func TestOrdinaryKernelsStayPlain(t *testing.T) {
	k := kernelOf(t, gokernel.Teams, `
		func inside(i, n int) bool { return i > 0 && i < n }
		func k(t xp.Team, a []float32) {
			n, r := 8, t.Rank()
			s := t.Float32s(n)
			if !inside(r, len(a)) {
				return
			}
			for k := 0; k < r/2; k++ {
				if k < n && a[r] > 0 {
					s[k] = 1
				}
			}
		}`)
	const want = `Teams
array a0 float32
check Le(int64(32), ScratchBytes), int64(8), int64(32), ScratchBytes
if Not(And(Gt(Rank, int64(0)), Lt(Rank, len(a0))))
else
  v0 = int64(0)
  while Lt(v0, Div(Rank, int64(2)))
    if Lt(v0, int64(8))
      check Below(Rank, len(a0)), Rank, len(a0)
      if Gt(a0.float32[Rank], float32(0))
        check Below(v0, int64(8)), v0, int64(8)
        scratch.float32[v0] = float32(1)
    v0 = Add(v0, int64(1))
`
	if k.String() != want {
		t.Errorf("got\n%v", k)
	}
}
