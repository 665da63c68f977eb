package engine_test

import (
	"runtime"
	"testing"

	"github.com/xrepl-go/xrepl/internal/engine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestAWriteSparesNothingForAReaderThatWasOnlyRehearsed(t *testing.T) {
	a := xp.Arange(1<<12, xp.On(0)).Eval()
	var readers []*xp.Array
	if err := engine.Rehearse(func(*engine.Rehearsal) { readers = append(readers, a.Add(1), a.Add(2)) }); err != nil {
		t.Fatal(err)
	}
	xp.Collect()
	before := xp.Memory(0).InUse
	a.Set(7)
	if after := xp.Memory(0).InUse; after != before {
		t.Errorf("a write takes %d bytes more", after-before)
	}
	runtime.KeepAlive(readers)
}
