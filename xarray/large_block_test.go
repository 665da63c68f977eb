package xarray_test

import (
	"os"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestABlockOfMoreThan2To31Elements(t *testing.T) {
	if kind != "gpu" && os.Getenv("XREPL_TEST_LARGE") == "" {
		t.Skip("it takes over 2 GiB, and runs only with XREPL_TEST_DEVICES=gpu")
	}
	const n, peak = 1<<31 + 1000, 1<<31 + 7 // peak is a multiple of 3
	on(t, 1, 6<<30)
	a := xp.Ones(n, xp.Int8).Eval()
	a.Put([]int{7, peak, n - 1}, []int{-5, 100, 100})
	same(t, "blocks", len(a.Blocks()), 1)
	same(t, "Sum", a.Sum().Int(), n-6+2*99)
	same(t, "ArgMax", a.ArgMax().Int(), peak)
	same(t, "Take", a.Take(xp.From([]int{peak, 7, -1, peak - 1, peak - n})).Ints(), []int{100, -5, 100, 1, 100})

	thirds := a.Slice("::3")
	same(t, "Sum of a strided view", thirds.Sum().Int(), (n+2)/3+99)
	same(t, "ArgMax of a strided view", thirds.ArgMax().Int(), peak/3)
	same(t, "a view with long steps", a.Slice(xp.R(peak, xp.End, -(1<<30))).Ints(), []int{100, 1, -5})
}
