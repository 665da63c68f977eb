package engine

import (
	"errors"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/dry"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

var (
	errRehearsalOver = errors.New("the %explain that started this goroutine is over")
	errImaginary     = errors.New("the array was made under %explain, and so does not exist")
)

// Rehearsal is a time in which operations are planned as ever, on the real arrays, but go to dry stand-ins for the
// devices. At its end the engine is as it was before, and the arrays that were made meanwhile are refused.
//
// The goroutine that begins it takes part, and so do those that this starts. The operations of all others wait for its end,
// and its own fail from then on. So no real work is lost, and no rehearsed work is done.
type Rehearsal struct {
	ledger   exchange.Ledger
	draws    Draws
	storages int // that had been made before
	undo     undoLog
	spared   []*storage
	before   []device.Usage // by device, with Host's last

	cut           *Cut
	stopped, over chan struct{}
}

// Cut says why a rehearsal could go no further. All its later operations fail with it.
type Cut struct {
	Name string // of the operation or the function
	Err  error  // an *Unknown, unless the cause lies outside the engine
}

// Error says where the plan ends, and why.
func (c *Cut) Error() string { return c.Name + ": " + c.Err.Error() }

// Rehearse calls run within a rehearsal, after opening the devices if that has not happened.
func Rehearse(run func(r *Rehearsal)) error {
	r := &Rehearsal{stopped: make(chan struct{}), over: make(chan struct{})}
	stream := RandomStream()
	stream.Lock()
	r.draws.Seed, r.draws.Calls = stream.Seed, stream.Calls
	stream.Unlock()
	var end func()
	_, err := locked("%explain", func(*Op) error {
		if process.rehearsal != nil {
			return errors.New("a rehearsal is under way already")
		}
		end = r.begin()
		return nil
	})
	if err != nil {
		return err
	}
	defer setGoroutineLabels(Family())
	startFamily(r, "rehearsal", "")
	defer end()
	run(r)
	return nil
}

// begin puts aside what the process knows. Storages are put aside one by one, before they first change.
func (r *Rehearsal) begin() (end func()) {
	enlistLatest()
	p := &process
	fabric, pending, copied, watchers, droppers := p.fabric, p.pending, p.copied, p.watchers, p.droppers
	r.storages, r.undo = p.storages, undoLog{storages: map[*storage]condition{}, leaves: map[*Expr]reading{}}
	p.rehearsal, p.fabric, p.scratch = r, fabric.StandIn(dry.For, &r.ledger), scratch{}
	p.pending.list, p.copied.list = slices.Clone(pending.list), slices.Clone(copied.list)
	p.watchers, p.droppers = nil, []*func() bool{new(r.freeSpared)}
	p.fabric.Budget.BeforeCollecting = enlistLatest
	for id := range p.fabric.Count() {
		r.before = append(r.before, p.fabric.Budget.Usage(id))
	}
	r.before = append(r.before, p.fabric.Budget.Usage(device.Host))
	return func() {
		p.Lock()
		defer p.Unlock()
		r.undo.restore()
		p.fabric.Budget.Discard()
		p.fabric, p.pending, p.copied, p.watchers, p.droppers = fabric, pending, copied, watchers, droppers
		p.rehearsal, p.storages, p.latest, p.scratch, p.op.fabric = nil, r.storages, nil, scratch{}, fabric
		r.undo, r.spared, r.before = undoLog{}, nil, nil
		close(r.over)
	}
}

// admit readies the rehearsal for an operation, or says why that must not begin.
func (r *Rehearsal) admit() error {
	switch {
	case r != process.rehearsal:
		return errRehearsalOver
	case r.cut != nil:
		return r.cut
	}
	process.fabric.Budget.Review()
	return nil
}

// heed cuts the rehearsal short if an operation has failed for want of values. A program that caught that error
// would go on as the real one does not.
func (r *Rehearsal) heed(name string, err error) {
	if unknown, ok := errors.AsType[*Unknown](err); ok {
		r.stop(&Cut{name, unknown})
	}
}

func (r *Rehearsal) stop(cut *Cut) {
	if r.cut == nil {
		r.cut = cut
		close(r.stopped)
	}
}

// Stop cuts the rehearsal short, unless it has been.
func (r *Rehearsal) Stop(cut *Cut) {
	process.Lock()
	defer process.Unlock()
	r.stop(cut)
}

// Stopped is closed when the rehearsal is cut short.
func (r *Rehearsal) Stopped() <-chan struct{} { return r.stopped }

// Resume returns the cut, if there is one, and lets operations run again. Nothing else may be running.
func (r *Rehearsal) Resume() (cut *Cut) {
	process.Lock()
	defer process.Unlock()
	if cut, r.cut = r.cut, nil; cut != nil {
		r.stopped = make(chan struct{})
	}
	return cut
}

// Need is what a rehearsal has asked of a device's memory, in bytes.
type Need struct {
	device.Info
	InUse int64 // when it began
	More  int64 // at its peak
}

// Needs returns those of each device, and last Host's.
func (r *Rehearsal) Needs() (needs []Need) {
	process.Lock()
	defer process.Unlock()
	process.fabric.Budget.Conclude()
	for id, before := range r.before {
		if id == process.fabric.Count() {
			id = device.Host
		}
		needs = append(needs, Need{process.fabric.Device(id).Info(), before.InUse, process.fabric.Budget.Most(id) - before.InUse})
	}
	return needs
}
