package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/internal/exchange"
)

// Meter counts the work of every goroutine while it runs.
type Meter struct {
	ledger *exchange.Ledger
	meter  *exchange.Meter
	unused map[*storage]*Array // pending arrays made meanwhile that no operation has read
}

// StartMeter returns a running meter. It opens no device.
func StartMeter() *Meter { return &Meter{ledger: ledger(), meter: ledger().Start(nil)} }

// ledger returns the one that the calling goroutine's work goes into.
func ledger() *exchange.Ledger {
	if r := Rehearsing(); r != nil {
		return &r.ledger
	}
	return &process.ledger
}

// StartWatch returns a meter that also keeps the pending arrays that nothing has used, for Complete.
// With a detail, it keeps a journal.
func StartWatch(detail *exchange.Detail) *Meter {
	m := &Meter{ledger: ledger(), meter: ledger().Start(detail)}
	lock()
	defer process.Unlock()
	m.unused, process.watchers = map[*storage]*Array{}, append(process.watchers, m)
	return m
}

// Complete computes the pending arrays that were made under a watch and not used, in their order.
func (m *Meter) Complete(op *Op) error {
	order := slices.SortedFunc(maps.Keys(m.unused), func(a, b *storage) int { return cmp.Compare(a.serial, b.serial) })
	for i, st := range order {
		if err := op.evaluate(st); err != nil {
			return err
		}
		order[i] = nil // its memory may be needed for the next
	}
	return nil
}

// Read returns what the meter has counted so far.
func (m *Meter) Read() exchange.Stats { return m.ledger.Read(m.meter) }

// Stop ends the meter, and returns what it counted. A second call returns the same.
func (m *Meter) Stop() exchange.Stats {
	if m.unused != nil {
		lock()
		defer process.Unlock()
		process.watchers = slices.DeleteFunc(process.watchers, func(other *Meter) bool { return other == m })
	}
	return m.ledger.Stop(m.meter)
}

// watched reports whether a meter is going to compute the storage in Complete.
func (st *storage) watched() bool {
	return slices.ContainsFunc(process.watchers, func(m *Meter) bool { return m.unused[st] != nil })
}

func (st *storage) unwatch() {
	for _, m := range process.watchers {
		delete(m.unused, st)
	}
}

// WithRoutes names the routes of those flows that go from one rank to another, and returns them all.
func WithRoutes(flows []exchange.Flow) []exchange.Flow {
	process.Lock()
	defer process.Unlock()
	if process.fabric != nil {
		process.fabric.NameRoutes(flows)
	}
	return flows
}
