package exchange

import (
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/plan"
)

func TestAFailureSpoilsNothingOfTheNextArrayInTheSameBuffer(t *testing.T) {
	f := NewFabric(cpu.Host(1<<20), cpu.Open(1, 1<<20), &Ledger{})
	defer f.Close()
	matrix, vector := plan.Whole([]int{2, 4}), plan.Whole([]int{8})
	b := f.Begin()
	first, unfinished := b.LeaseAside(0, 64), b.Lease(0, 64)
	b.Writes(first, plan.SetOf(matrix))
	buffer := first.Buffer
	f.Budget.Release(first)
	next := b.LeaseAside(0, 64)
	if b.Close(true); next.Buffer != buffer {
		t.Fatal("the buffer is not lent again")
	}
	f.Device(0).Free(0) // which fails the queue
	damage := f.Recover()
	if lost := damage.Spoiled(unfinished, vector).Size(); lost != 8 {
		t.Errorf("%d elements of the unfinished array are spoiled, want 8", lost)
	}
	if lost := damage.Spoiled(next, vector); len(lost) > 0 {
		t.Errorf("%v of the next array are spoiled", lost)
	}
}
