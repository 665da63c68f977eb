package exchange

import (
	"slices"
	"sync"
	"sync/atomic"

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
	Story  *Story // or nil
	Duplex Duplex
}

// Duplex says at which ends a transfer runs beside the one before it, as the two halves of a rank's SendRecv do.
type Duplex struct{ From, To bool }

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
	Transfers                  []Transfer // only if its Detail asks for them
	Journal                    []Entry    // only with a Detail; all work in the order of queueing, but what has been spilled
	Kernels, Compiles          int
}

// Meter adds up work from Ledger.Start to Ledger.Stop.
type Meter struct {
	stats           Stats
	tally           Tally
	journal         *journal // nil without a Detail
	step, steps     int      // the ledger's number of the last step with a transfer, and how many there were
	stories, listed bool     // as in its Detail
}

// Ledger tells each running meter of each transfer and launch. Without a meter it keeps nothing.
// Meters can start and stop on any goroutine, also while an operation waits for a device.
type Ledger struct {
	mu        sync.Mutex
	meters    []*Meter
	step      int          // goes up before each step's first transfer
	itemising atomic.Int32 // meters
}

// Detail says what a meter keeps beside its journal.
type Detail struct {
	// Spill, if set, keeps the journal short by taking its earlier parts, each with whole steps. It runs under
	// the ledger's lock, and must not keep them. The meter then has no Flows.
	Spill     func(part []Entry)
	Transfers bool // it lists each transfer
	Stories   bool // the first steps tell which elements they move
}

// Start returns a running meter. With a detail it keeps a journal, and so may grow as it runs.
func (l *Ledger) Start(detail *Detail) *Meter {
	l.mu.Lock()
	defer l.mu.Unlock()
	m := &Meter{step: -1}
	if detail != nil {
		m.journal, m.stories, m.listed = &journal{spill: detail.Spill}, detail.Stories, detail.Transfers
		l.itemising.Add(1)
	}
	l.meters = append(l.meters, m)
	return m
}

// Stop ends a meter, and returns what it counted.
func (l *Ledger) Stop(m *Meter) Stats {
	l.mu.Lock()
	if at := slices.Index(l.meters, m); at >= 0 {
		if l.meters = slices.Delete(l.meters, at, at+1); m.journal != nil {
			l.itemising.Add(-1)
		}
	}
	l.mu.Unlock()
	return l.Read(m)
}

// Read returns what a meter has counted so far.
func (l *Ledger) Read(m *Meter) Stats {
	l.mu.Lock()
	defer l.mu.Unlock()
	stats := m.stats
	if stats.Flows = m.tally.Flows(); m.journal != nil {
		stats.Journal = slices.Clip(m.journal.entries)
	}
	return stats
}

func (l *Ledger) moved(from, to int, bytes int64, why Purpose) {
	if from == to || why.Cargo == Glance {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, m := range l.meters {
		if m.journal != nil {
			m.journal.add(Entry{Activity: Sends, Purpose: why, Device: from, To: to, Bytes: bytes, Step: l.step})
		}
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
		if m.journal == nil || m.journal.spill == nil {
			m.tally.Add(transfer)
		}
		if m.listed {
			m.stats.Transfers = append(m.stats.Transfers, transfer)
		}
	}
}

// journals reports whether it is worth working out an entry for note.
func (l *Ledger) journals() bool { return l.itemising.Load() > 0 }

// note adds a kernel or a copy to the journals.
func (l *Ledger) note(e Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, m := range l.meters {
		if m.journal != nil {
			m.journal.add(e)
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
