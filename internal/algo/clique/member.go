package clique

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
)

// How long a member waits for the others, unless the variable says otherwise.
const (
	joinPatience = time.Minute
	callPatience = 10 * time.Minute
	patienceName = "XREPL_NCCL_TIMEOUT"
)

var (
	errClosed = errors.New("the communicator is closed")
	handles   atomic.Uint64
)

// Watch begins a wait that the user can interrupt. It returns a test of that, and what ends the wait.
type Watch func() (interruption func() error, end func())

// Member is one rank. It makes one call at a time, together with those that were split from it.
type Member struct {
	*family
	handle     uint64
	rank, size int
	err        error // errClosed, or the failure
}

// family is the member that joined, and those that were split from it.
type family struct {
	device.Joiner
	on       int
	watch    Watch
	patience time.Duration // or zero for the usual ones

	busy    sync.Mutex // held for a call, and guards the members
	members []*Member
}

// NewID has the first device that can make an id of NCCL's do so.
func NewID() (id [128]byte, err error) {
	var joiners []device.Joiner
	err = engine.Do("NewNCCLID", func(op *engine.Op) (first error) {
		for on := range op.NumDevices() {
			j, err := op.Joiner(on)
			first = cmp.Or(first, err)
			if err == nil {
				joiners = append(joiners, j)
			}
		}
		return first
	})
	for _, j := range joiners {
		var reply device.CliqueReply
		if reply, err = j.Clique(device.CliqueCall{Verb: device.NewID}); err == nil {
			return reply.ID, nil
		}
	}
	return id, err
}

// Join returns when all ranks have joined.
func Join(id [128]byte, size, rank, on int, watch Watch) (*Member, error) {
	f := &family{on: on, watch: watch}
	switch {
	case id == [128]byte{}:
		return nil, errors.New("it is all zeros")
	case size < 1 || size > collect.MaxRanks:
		return nil, fmt.Errorf("size %d is out of range: a clique has 1 to %d ranks", size, collect.MaxRanks)
	case rank < 0 || rank >= size:
		return nil, fmt.Errorf("rank %d is out of range for a clique of size %d", rank, size)
	}
	var err error
	if text := os.Getenv(patienceName); text != "" {
		if f.patience, err = time.ParseDuration(text); err != nil || f.patience <= 0 {
			return nil, fmt.Errorf("%s is %q, but must be a time such as 90s or 2h", patienceName, text)
		}
	}
	if f.Joiner, err = joiner(on); err != nil {
		return nil, err
	}
	return f.add(device.CliqueCall{Verb: device.Join, ID: id, Size: size, Rank: rank})
}

func joiner(on int) (j device.Joiner, err error) {
	err = engine.Do("a call in a clique", func(op *engine.Op) (err error) {
		j, err = op.Joiner(on)
		return err
	})
	return j, err
}

// add makes a call that gives a new member: a Join or a Split.
func (f *family) add(call device.CliqueCall) (*Member, error) {
	m := &Member{family: f, handle: handles.Add(1)}
	reply, err := m.perform(call)
	if err != nil {
		return nil, err
	}
	m.rank, m.size, f.members = reply.Rank, reply.Size, append(f.members, m)
	return m, nil
}

// Rank returns the member's number.
func (m *Member) Rank() int { return m.rank }

// Size returns the number of members.
func (m *Member) Size() int { return m.size }

// Check refuses a member from which no call can be made now.
func (m *Member) Check() error { return m.hold(func() error { return m.err }) }

// hold calls f while no other goroutine uses the member's family.
func (m *Member) hold(f func() error) error {
	if !m.busy.TryLock() {
		return fmt.Errorf("two goroutines use the communicator of rank %d at once", m.rank)
	}
	defer m.busy.Unlock()
	if _, err := joiner(m.on); err != nil { // in a rehearsal, which must not reach the other ranks
		return err
	}
	return f()
}

// call runs f as the member's one call. A failure after f has called NCCL ends the member.
func (m *Member) call(name string, f func(c *call)) error {
	return m.hold(func() error {
		if m.err != nil {
			return m.err
		}
		c := &call{Member: m, name: name}
		if f(c); c.err != nil && c.begun {
			m.err = fmt.Errorf("the clique has failed, in %s: %w", name, c.err)
			m.abort()
		}
		c.free()
		return c.err
	})
}

// perform makes one call of the device's, and waits for its end.
func (m *Member) perform(call device.CliqueCall) (device.CliqueReply, error) {
	interruption, end := m.watch()
	defer end()
	patience, began, difference := cmp.Or(m.patience, callPatience), time.Now(), "its arguments"
	if call.Verb == device.Join {
		patience, difference = cmp.Or(m.patience, joinPatience), "its id or size, or in their version of NCCL"
	}
	for call.Member = m.handle; ; call = (device.CliqueCall{Verb: device.Await, Member: m.handle}) {
		reply, err := m.Clique(call)
		if err != nil || reply.Done {
			return reply, err
		}
		if err = interruption(); err == nil && time.Since(began) > patience {
			err = fmt.Errorf("the other ranks have not all made this call within %v, or differ in %s; %s sets that time", patience, difference, patienceName)
		}
		if err != nil {
			m.abort()
			return reply, err
		}
	}
}

func (m *Member) abort() {
	_, end := m.watch() // so that the wait is not taken for a deadlock
	defer end()
	_, _ = m.Clique(device.CliqueCall{Verb: device.Abort, Member: m.handle}) // it fails only if the member has ended already
}

// Split returns this rank's member in the clique of its color.
func (m *Member) Split(color, key int) (child *Member, err error) {
	if color < 0 || color > math.MaxInt32 || key != int(int32(key)) {
		return nil, fmt.Errorf("NCCL cannot take color %d with key %d: both must fit in an int32, and the color must not be negative", color, key)
	}
	err = m.call("Split", func(c *call) {
		c.begun = true
		child, c.err = m.add(device.CliqueCall{Verb: device.Split, Parent: m.handle, Color: color, Key: key})
	})
	return child, err
}

// Close leaves the clique. The member that joined takes the others of its family with it.
func (m *Member) Close() error {
	return m.hold(func() (first error) {
		if errors.Is(m.err, errClosed) {
			return errClosed
		}
		for _, other := range slices.Backward(m.members) {
			if other != m && m != m.members[0] {
				continue
			}
			if other.err == nil {
				_, err := other.perform(device.CliqueCall{Verb: device.Leave})
				first = cmp.Or(first, err)
			}
			other.err = errClosed
		}
		return first
	})
}
