package exchange

import (
	"slices"
	"sync"

	"github.com/xrepl-go/xrepl/internal/device"
)

// Cargo says what the bytes of a transfer are.
type Cargo uint8

// The kinds of cargo.
const (
	Elements Cargo = iota
	Overhead       // indices, counts and other bookkeeping
	Glance         // values that are only shown, which count as nothing
)

// Purpose says why bytes move.
type Purpose struct {
	Cargo  Cargo
	Reason string // "halo of Add"
}

// Transfer is the elements that one device sent to another in one step.
type Transfer struct {
	From, To int
	Bytes    int64
	Step     int // from 1; transfers of one step can run at once
	Reason   string
}

// Stats is the work that was done while a meter ran.
type Stats struct {
	Moved, HostMoved, Overhead int64
	Between                    int // transfers between devices
	Flows                      []Flow
	Transfers                  []Transfer // only if the meter itemises
	Kernels, Compiles          int
}

// Meter adds up work from Ledger.Start to Ledger.Stop.
type Meter struct {
	stats       Stats
	tally       Tally
	itemises    bool
	step, steps int // the ledger's number of the last step with a transfer, and how many there were
}

// Ledger tells each running meter of each transfer and launch. Without a meter it keeps nothing.
// Meters can start and stop on any goroutine, also while an operation waits for a device.
type Ledger struct {
	mu     sync.Mutex
	meters []*Meter
	step   int
}

// Start returns a running meter. One that itemises lists each transfer, and so grows as it runs.
func (l *Ledger) Start(itemises bool) *Meter {
	l.mu.Lock()
	defer l.mu.Unlock()
	m := &Meter{step: -1, itemises: itemises}
	l.meters = append(l.meters, m)
	return m
}

// Stop ends a meter, and returns what it counted.
func (l *Ledger) Stop(m *Meter) Stats {
	l.mu.Lock()
	l.meters = slices.DeleteFunc(l.meters, func(other *Meter) bool { return other == m })
	l.mu.Unlock()
	return l.Read(m)
}

// Read returns what a meter has counted so far.
func (l *Ledger) Read(m *Meter) Stats {
	l.mu.Lock()
	defer l.mu.Unlock()
	stats := m.stats
	stats.Flows = m.tally.Flows()
	return stats
}

func (l *Ledger) moved(from, to int, bytes int64, why Purpose) {
	if from == to || why.Cargo == Glance {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, m := range l.meters {
		switch {
		case why.Cargo == Overhead:
			m.stats.Overhead += bytes
			continue
		case from == device.Host || to == device.Host:
			m.stats.HostMoved += bytes
		default:
			m.stats.Moved += bytes
			m.stats.Between++
		}
		if m.step != l.step {
			m.step, m.steps = l.step, m.steps+1
		}
		transfer := Transfer{from, to, bytes, m.steps, why.Reason}
		if m.tally.Add(transfer); m.itemises {
			m.stats.Transfers = append(m.stats.Transfers, transfer)
		}
	}
}

func (l *Ledger) worked(kernels, compiles int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, m := range l.meters {
		m.stats.Kernels += kernels
		m.stats.Compiles += compiles
	}
}
