package gpu

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/nccl"
	"github.com/xrepl-go/xrepl/internal/device"
)

// switchboard joins the ranks of a fake NCCL. As in the real one, messages between two ranks meet by their order alone,
// and a group ends only when all its sends have been received.
type switchboard struct {
	mu      sync.Mutex
	comms   []*fakeComm
	waiting map[fakeLink][]*fakePost // all sends, or all receives
	ids     byte
	broken  error
	live    int
}

type fakeLink struct {
	id       nccl.ID
	from, to int
}

type fakeComm struct {
	id                nccl.ID
	rank, size, posts int
	context           driver.Context
	library           *fakeNCCL
}

type fakePost struct {
	comm   *fakeComm
	sends  bool
	memory []byte
}

// fakeNCCL is one process's library.
type fakeNCCL struct {
	nccl.Library // nil: what the tests never need panics
	*switchboard
	driver *fake
}

func (s *switchboard) locked(f func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return f()
}

func (*fakeNCCL) Describe() (path, version string) { return "", "fake" }

func (l *fakeNCCL) NewID() (id nccl.ID, err error) {
	err = l.locked(func() error { l.ids++; id[0] = l.ids; return nil })
	return id, err
}

func (*fakeNCCL) Group(issue func() error) error { return issue() }

func (l *fakeNCCL) Join(comm *nccl.Comm, id nccl.ID, size, rank int) error {
	return l.locked(func() error {
		return l.driver.in(func(current driver.Context) error {
			for _, c := range l.comms {
				if c.id == id && (c.rank == rank || c.library == l && c.context == current) {
					return errors.New("a rank or a GPU joins twice")
				}
			}
			l.comms, l.live = append(l.comms, &fakeComm{id: id, rank: rank, size: size, context: current, library: l}), l.live+1
			*comm = nccl.Comm(len(l.comms))
			return nil
		})
	})
}

func (l *fakeNCCL) Place(c nccl.Comm) (rank, size int, err error) {
	err = l.locked(func() error { rank, size = l.comms[c-1].rank, l.comms[c-1].size; return nil })
	return rank, size, err
}

func (l *fakeNCCL) Settled(c nccl.Comm) (settled bool, err error) {
	err = l.locked(func() error {
		own := l.comms[c-1]
		joined := slices.DeleteFunc(slices.Clone(l.comms), func(other *fakeComm) bool { return other.id != own.id })
		settled = own.posts == 0 && len(joined) == own.size
		return l.broken
	})
	return settled, err
}

func (l *fakeNCCL) Destroy(nccl.Comm) error { return l.locked(func() error { l.live--; return nil }) }

func (l *fakeNCCL) Abort(c nccl.Comm) error { return l.Destroy(c) }

func (l *fakeNCCL) Send(c nccl.Comm, from driver.Address, bytes int64, peer int, s driver.Stream) error {
	return l.post(c, true, from, bytes, peer, s)
}

func (l *fakeNCCL) Receive(c nccl.Comm, to driver.Address, bytes int64, peer int, s driver.Stream) error {
	return l.post(c, false, to, bytes, peer, s)
}

// Collect has only AllGather.
func (l *fakeNCCL) Collect(c nccl.Comm, call device.Collective, in, out driver.Address, s driver.Stream) error {
	_, size, err := l.Place(c)
	for peer, bytes := 0, call.In.Bytes; peer < size; peer++ {
		err = errors.Join(err, l.Send(c, in, bytes, peer, s), l.Receive(c, out+driver.Address(int64(peer)*bytes), bytes, peer, s))
	}
	return err
}

func (l *fakeNCCL) post(c nccl.Comm, sends bool, at driver.Address, bytes int64, peer int, s driver.Stream) error {
	return l.locked(func() error {
		p := &fakePost{comm: l.comms[c-1], sends: sends}
		if err := l.driver.in(func(driver.Context) error { p.memory = l.driver.at(at)[:bytes]; return nil }, uint64(at>>32), uint64(s)); err != nil {
			return err
		}
		ends := fakeLink{p.comm.id, p.comm.rank, peer}
		if !sends {
			ends = fakeLink{p.comm.id, peer, p.comm.rank}
		}
		early := l.waiting[ends]
		if len(early) == 0 || early[0].sends == sends {
			l.waiting[ends], p.comm.posts = append(early, p), p.comm.posts+1
			return nil
		}
		from, to := early[0], p
		if l.waiting[ends], from.comm.posts = early[1:], from.comm.posts-1; sends {
			from, to = to, from
		}
		if copy(to.memory, from.memory); len(to.memory) != len(from.memory) {
			return fmt.Errorf("%d bytes are received as %d", len(from.memory), len(to.memory))
		}
		return nil
	})
}
