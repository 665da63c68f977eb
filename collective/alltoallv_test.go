package collective_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleAllToAllV() {
	send, recv := xp.Arange(100, 108, xp.Int32), xp.Zeros(8, xp.Int32)
	s := xp.Measure(func() { collective.AllToAllV(send, []int{0, 2, 4, 6, 1, 3, 5, 7}, recv) })
	fmt.Println(recv)
	fmt.Println(s.Moved, "bytes between devices,", s.HostMoved, "through the host")
	// Output:
	// [100 102 104 106 101 103 105 107]
	// 24 bytes between devices, 0 through the host
}

// The property tests of package xarray hold AllToAllV against brute force, on every layout and route.
func TestABadExchangeNamesItsFaultAndWritesNothing(t *testing.T) {
	a := xp.Arange(8).Eval()
	before := a.Overview()
	for want, exchange := range map[string]func(){
		"index 8 is out of range": func() { collective.AllToAllV(a, xp.Arange(1, 9), a) },
		"recv has shape [8]":      func() { collective.AllToAllV(a, []int{1}, a) },
		"send: the array is nil":  func() { collective.AllToAllV(nil, []int{1}, a) },
		"index: the array is nil": func() { collective.AllToAllV(a, (*xp.Array)(nil), a) },
		"index: string":           func() { collective.AllToAllV(a, "1", a) },
		"imaginary":               func() { collective.AllToAllV(a.Mul(1i), a, a) },
		"axis 0":                  func() { collective.AllToAllV(xp.From(1), []int{0}, nil) },
	} {
		if err := xp.Try(exchange); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "AllToAllV") {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	if after := a.Overview(); after != before {
		t.Errorf("the array became\n%s", after)
	}
}
