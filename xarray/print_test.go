package xarray_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestFmtDoesNotSwallowWhyAnArrayCannotBeComputed(t *testing.T) {
	on(t, 2, 1<<20)
	held := xp.Ones(3 << 16).Eval() // three quarters of each device
	defer runtime.KeepAlive(held)
	for want, a := range map[string]*xp.Array{"out of memory": held.Add(1), "the array is nil": new(xp.Array)} {
		if got := fmt.Sprint(xp.Try(func() { _ = fmt.Sprint(a) })); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
