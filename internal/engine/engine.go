package engine

import (
	"sync"

	"github.com/xrepl-go/xrepl/internal/exchange"
)

// process is the one set of devices that a program has, and what is known of all its arrays.
var process struct {
	sync.Mutex
	fabric   *exchange.Fabric // nil until the devices are opened
	choice   string           // which devices those are, and why
	spec     string           // with which the devices were last opened
	memory   int64            // likewise: the limit of each
	ledger   exchange.Ledger
	storages int            // made so far
	pending  registry       // storages whose expressions may pin buffers
	copied   registry       // storages that have had copies
	watchers []*Meter       // from StartWatch
	droppers []*func() bool // from OnPressure
	latest   *handle        // the pending array that was made last, unless it has been enlisted
	op       Op             // the one in progress
	scratch  scratch
	untold   error // a failure of queued work that no operation has returned

	rehearsal *Rehearsal // under way, or nil
}

// Op is one operation in progress, which holds the engine's lock.
type Op struct {
	name         string
	serial       int // from 1
	fabric       *exchange.Fabric
	relieving    bool // it is within unpin, which must not nest
	tidying      bool // likewise for tidy
	duplex       exchange.Duplex
	contributing int        // the serial of the partial storage to one of whose contributions it writes
	toHost       *storage   // that is to be computed or combined on Host, and not at its homes
	tried        []*storage // computed in passing, or found no room; a second try would double the work at each level
}

// Do runs one atomic operation, after opening the devices if that has not happened.
// Its name appears in the ledger and in errors.
func Do(name string, run func(op *Op) error) error {
	wait, err := locked(name, run)
	if wait != nil {
		wait()
	}
	return err
}

// locked is the part of Do that holds the lock. It returns what to wait for if the devices are far behind, or nil.
func locked(name string, run func(op *Op) error) (pace func(), err error) {
	r := lock()
	defer process.Unlock()
	if r != nil {
		if err := r.admit(); err != nil {
			return nil, err
		}
	}
	if process.fabric == nil {
		if err := open(process.spec, process.memory); err != nil {
			return nil, err
		}
	}
	op := &process.op
	*op = Op{name: name, serial: op.serial + 1, fabric: process.fabric}
	defer op.end()
	_ = op.recover(nil) // an earlier failure is told by Sync, and by the arrays that it has cost
	if err = op.recover(run(op)); err != nil {
		err = op.advise(err)
		noteTold(err)
	}
	if r != nil {
		r.heed(name, err)
	}
	return process.fabric.Pace(), err
}

// end lets go of the arrays that the operation has met, also after a panic.
func (op *Op) end() {
	op.tried, op.toHost = nil, nil
	op.fabric.EndOperation()
	process.scratch.rewind(0)
}

// Purpose returns the operation as the reason for a cargo.
func (op *Op) Purpose(cargo exchange.Cargo) exchange.Purpose {
	return exchange.Purpose{Cargo: cargo, Reason: op.name, Duplex: op.duplex}
}

// SetDuplex says of the operation's transfers which earlier ones they run beside.
func (op *Op) SetDuplex(d exchange.Duplex) { op.duplex = d }

// lock takes the engine's lock. It waits for the end of a rehearsal in which the calling goroutine has no part, and
// returns the one in which it has.
func lock() *Rehearsal {
	own := Rehearsing()
	for process.Lock(); process.rehearsal != nil && process.rehearsal != own; process.Lock() {
		over := process.rehearsal.over
		process.Unlock()
		<-over
	}
	return own
}
