package engine

import (
	"cmp"
	"errors"
	"sync"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/machine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// process is the one set of devices that a program has, and what is known of all its arrays.
var process struct {
	sync.Mutex
	fabric   *exchange.Fabric // nil until the devices are opened
	choice   string
	spec     string // and memory, with which the devices were last opened
	memory   int64
	ledger   exchange.Ledger
	storages int      // made so far
	pending  registry // storages whose expressions may pin buffers
	copied   registry // storages that have had copies
	watchers []*Meter
	droppers []*func() bool
	latest   *handle // the pending array that was made last, unless it has been enlisted
	op       Op      // the one in progress
	scratch  scratch
	untold   error // a failure of queued work that no operation has returned

	rehearsal *Rehearsal // under way, or nil
}

// Configure opens the devices that spec names, before the first array. A memory of zero keeps the
// limit that an earlier call gave, or else the default.
func Configure(spec string, memory int64) error {
	rehearsed := lock() != nil
	defer process.Unlock()
	if rehearsed {
		return errors.New("the devices cannot change under %explain")
	}
	if process.storages > 0 {
		return errors.New("the devices cannot change after the first array is made")
	}
	return open(spec, cmp.Or(memory, process.memory))
}

func open(spec string, memory int64) error {
	if old := process.fabric; old != nil && machine.InJob() {
		process.fabric = nil // if the new devices fail, the next operation opens these again
		if err := old.Close(); err != nil {
			return err
		}
	}
	m, err := machine.Open(spec, memory)
	if err != nil {
		return err
	}
	if err := checkTopology(len(m.Devices)); err != nil {
		return errors.Join(err, exchange.NewFabric(m.Host, m.Devices, nil).Close())
	}
	process.spec, process.memory = spec, memory
	return install(m)
}

// Install replaces the devices, for tests. Earlier arrays must not be used again.
func Install(m *machine.Machine) error {
	process.Lock()
	defer process.Unlock()
	return install(m)
}

func install(m *machine.Machine) error {
	old := process.fabric
	process.fabric, process.choice = exchange.NewFabric(m.Host, m.Devices, &process.ledger), m.Choice
	process.fabric.Budget.BeforeCollecting = enlistLatest
	process.storages, process.pending, process.copied = 0, registry{}, registry{}
	process.latest, process.scratch, process.untold = nil, scratch{}, nil
	if old == nil {
		return nil
	}
	return old.Close()
}

// Choice says which devices are open, and why.
func Choice() string {
	process.Lock()
	defer process.Unlock()
	return process.choice
}

// Sync waits for the work that the devices have been given, without holding up other goroutines.
// It returns a failure of that work, unless an operation has.
func Sync() error {
	lock()
	if process.fabric == nil {
		process.Unlock()
		return nil
	}
	wait := process.fabric.Mark()
	process.fabric.Budget.Anticipate()
	process.Unlock()
	return tellFailure(wait())
}

// tellFailure recovers from what a wait has returned, and hands out the failure that no operation has returned.
func tellFailure(waited error) error {
	r := lock()
	defer process.Unlock()
	if r != nil || process.fabric == nil {
		return waited
	}
	if waited != nil {
		process.fabric.Doubt()
	}
	op := Op{fabric: process.fabric}
	_ = op.recover(nil) // unless another goroutine's operation has done so meanwhile
	err := cmp.Or(process.untold, waited)
	process.untold = nil
	return err
}

// Op is one operation in progress, which holds the engine's lock.
type Op struct {
	name         string
	serial       int // from 1
	fabric       *exchange.Fabric
	relieving    bool
	tidying      bool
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

// NumDevices returns the number of devices, without Host.
func (op *Op) NumDevices() int { return op.fabric.Count() }

// Device describes a device, which may be Host.
func (op *Op) Device(id int) (device.Info, device.Usage, error) {
	if err := plan.CheckDevice(id, op.NumDevices()); err != nil {
		return device.Info{}, device.Usage{}, err
	}
	return op.fabric.Device(id).Info(), op.fabric.Budget.Usage(id), nil
}

// Purpose returns the operation as the reason for a cargo.
func (op *Op) Purpose(cargo exchange.Cargo) exchange.Purpose {
	return exchange.Purpose{Cargo: cargo, Reason: op.name, Duplex: op.duplex}
}

// SetDuplex says of the operation's transfers which earlier ones they run beside.
func (op *Op) SetDuplex(d exchange.Duplex) { op.duplex = d }
