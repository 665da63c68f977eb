package engine

import (
	"cmp"
	"errors"
	"runtime"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Step is a batch of work that changes the arrays only if all of it can be queued.
type Step struct {
	*exchange.Batch
	op          *Op
	trials      map[*storage]trial // of the storages whose directories the step has changed
	after       []func()           // the changes to the arrays that are made if the step stands
	refusal     error              // why it must not be queued, whatever its builder says
	inPlace     bool               // it overwrites valid elements
	kernelsLast bool               // it does so only with kernels that follow all its transfers, so a failed transfer overwrites nothing
}

// Step builds and queues a step. When a device is full, it makes room and calls build again, so build
// must keep nothing from an earlier call.
func (op *Op) Step(build func(s *Step) error) error {
	s := op.newStep()
	err := s.persist(build)
	s.end()
	return err
}

// newStep returns a step that lasts until its end, and is then used again.
func (op *Op) newStep() *Step {
	idle := &process.scratch.steps
	if len(*idle) == 0 {
		return &Step{Batch: op.fabric.Begin(), op: op}
	}
	s := (*idle)[len(*idle)-1]
	(*idle)[len(*idle)-1], *idle = nil, (*idle)[:len(*idle)-1]
	return s
}

func (s *Step) end() { process.scratch.steps = append(process.scratch.steps, s) }

// persist makes attempts for as long as room can be made.
func (s *Step) persist(build func(s *Step) error) error {
	for attempt := 0; ; attempt++ {
		err := s.attempt(false, build)
		full, ok := errors.AsType[*device.FullError](err)
		if !ok {
			return err
		}
		if s.op.relieve(full, attempt) {
			continue
		}
		if s.Cramped() {
			return s.attempt(true, build)
		}
		return err
	}
}

// forget lets go of what an attempt has referred to. lowered is how many lowerings were in use before it.
func (s *Step) forget(lowered int) {
	s.trials, s.after, s.refusal, s.inPlace, s.kernelsLast = nil, emptied(s.after), nil, false, false
	process.scratch.rewind(lowered)
}

// attempt builds the step once and queues it. It then keeps, or undoes, what the step has changed of the arrays.
func (s *Step) attempt(frugal bool, build func(s *Step) error) error {
	defer s.forget(process.scratch.lowered)
	defer runtime.KeepAlive(build) // with the arrays whose buffers it names, also in the last attempt
	s.Restart(frugal)
	stands, err := false, build(s)
	if err = cmp.Or(err, s.refusal, s.op.fabric.Alarm()); err == nil {
		stands, err = s.queue()
	}
	if s.Close(stands); !stands {
		for _, t := range s.trials {
			t.Undo()
		}
		return err
	}
	for _, t := range s.trials {
		t.Keep()
	}
	for _, change := range s.after {
		change()
	}
	for st := range s.trials {
		s.op.tidy(st)
	}
	return err
}

// queue flushes the step, and reports whether its changes stand. Those of a step that fails do so only if it may have
// overwritten elements, which cannot be taken back. What it has not written is then lost when the operation ends.
func (s *Step) queue() (stands bool, err error) {
	if err = s.Flush(); !s.inPlace {
		err = cmp.Or(err, s.op.fabric.Alarm())
		return err == nil, err
	}
	some, all := s.Queued()
	return err == nil || all || some && !s.kernelsLast, err
}

// Overwrites says that the step changes valid elements, at places that an earlier step of the operation has opened.
func (s *Step) Overwrites() { s.inPlace = true }

// leaseFor returns a buffer for a region of a storage, by which a failure or a full device can find that storage.
func (s *Step) leaseFor(st *storage, on int, region plan.Region) *device.Lease {
	lease := s.Lease(on, st.bytes(region))
	lease.Owner = st
	return lease
}

// homes leases a buffer for each block of a storage, and returns the directory of them and their places.
func (s *Step) homes(st *storage) (*directory, []Place) {
	if st == s.op.toHost {
		return s.homesOnHost(st)
	}
	dir, places := coherence.New[*device.Lease](st.Homes), process.scratch.places.take(len(st.Homes))
	for i, home := range st.Homes {
		dir.Entries[i].Buffer = s.leaseFor(st, home.Device, home.Region)
		places[i] = st.placeIn(dir.Entries[i].Buffer, home.Region)
	}
	return dir, places
}

// NewArray returns an array whose blocks the step, or a later one, is to fill, and their places.
func (s *Step) NewArray(f Form) (*Array, []Place) {
	a := s.op.newArray(f)
	dir, places := s.homes(a.base.storage)
	a.base.dir = dir
	return a, places
}

// Temporary returns a dense place on a device that lasts until the step ends.
func (s *Step) Temporary(on int, size int, extent plan.Region) Place {
	return filling(s.Scratch(on, int64(extent.Size()*size)), extent, nil, process.scratch.ints.take(len(extent)))
}

// Allocate returns an array whose blocks later steps are to fill, and their places.
func (op *Op) Allocate(f Form) (a *Array, places []Place, err error) {
	err = op.Step(func(s *Step) error {
		a, places = s.NewArray(f)
		return nil
	})
	return a, places, err
}

// Free releases the memory of an array that the operation made for itself, and that no pending array reads.
func (op *Op) Free(a *Array) {
	if a == nil {
		return
	}
	if a.base.partial != nil {
		for _, part := range a.base.partial.parts {
			op.Free(part)
		}
	}
	if a.base.dir != nil {
		for _, e := range a.base.dir.Entries {
			op.release(e.Buffer)
		}
	}
}

func (op *Op) release(leases ...*device.Lease) {
	for _, lease := range leases {
		op.fabric.Budget.Release(lease)
	}
}
