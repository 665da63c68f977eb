package lanes

import (
	"fmt"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// region is a memory as a strip sees it. The window is that of one team or one thread, where each has its own.
// The teams' scratch lies one after another. A local has its first element for each thread, and then its second.
type region struct {
	window
	space     gokernel.Space
	pitch     int  // elements from one team's scratch to the next's
	contended bool // other cores add to it
}

func (w *window) has(index int) bool { return uint(index-w.first) < uint(w.count) }

// shared reports whether an index means the same element in all lanes.
func (s *strip) shared(r *region) bool {
	return r.space == gokernel.Global || r.space == gokernel.Scratch && s.width == s.team
}

// single returns the element that all lanes name, or nil.
func (s *strip) single(r *region, index *value, size int) unsafe.Pointer {
	if index.shape != same || !s.shared(r) || !r.has(index.int()) {
		return nil
	}
	return unsafe.Add(r.base, (index.int()-r.first)*size)
}

// row returns the first active lane's element if those of the next lanes follow it, or nil.
func (s *strip) row(r *region, index *value, size int) unsafe.Pointer {
	switch first := index.int() + s.lo*index.step; {
	case index.shape == dense || s.moved.Len() > 0 || !r.has(first):
	case r.space == gokernel.Local && index.step == 0:
		return unsafe.Add(r.base, (first*s.capacity+s.lo)*size)
	case index.step == 1 && s.shared(r) && r.has(first+s.hi-s.lo-1):
		return unsafe.Add(r.base, (first-r.first)*size)
	}
	return nil
}

// scattered does an access lane by lane.
func (s *strip) scattered(st *step, do access, values unsafe.Pointer) {
	r := &s.regions[st.id]
	w, indices := r.window, elements[int](s.lanes(&s.values[st.args[0]]), s.hi-s.lo)
	if !s.shared(r) {
		w, indices = s.apart(r, indices)
	}
	if !do(w, indices, values, s.list()) {
		s.stray(st)
	}
}

// apart turns indices into each team's or thread's own memory into those into all of it.
func (s *strip) apart(r *region, own []int) (window, []int) {
	stride, owners, pitch, all := s.capacity, &allLanes, 1, r.count*s.capacity
	if r.space == gokernel.Scratch {
		stride, owners, pitch, all = 1, &s.launch.teamOf, r.pitch, r.pitch*(s.width/s.team)
	}
	indices, threads, count := elements[int](s.spares[0], len(own)), s.threads[s.lo:][:len(own)], uint(r.count)
	for i, index := range own {
		place := index*stride + int(owners[threads[i]%maxLanes])*pitch
		if uint(index) >= count {
			place = -1
		}
		indices[i] = place
	}
	return window{base: r.base, count: all}, indices
}

// stray fails a launch that has reached outside a window, which only a wrong proof allows.
func (s *strip) stray(st *step) {
	r := &s.regions[st.id]
	what := [...]string{gokernel.Global: fmt.Sprint("array ", st.id), gokernel.Scratch: "scratch", gokernel.Local: "a local array"}[r.space]
	s.err = fmt.Errorf("a kernel reaches outside elements %d to %d of %s", r.first, r.first+r.count, what)
	s.abandon()
}

func (s *strip) load(st *step) {
	r, d, index := &s.regions[st.id], &s.values[st.dst], &s.values[st.args[0]]
	if p := s.single(r, index, d.size); p != nil {
		if d.becomeSame(); d.size == 8 {
			d.bits[0] = *(*uint64)(p)
		} else {
			movers[d.size].fill(d.scalar(), p, 1)
		}
	} else if p := s.row(r, index, d.size); p != nil {
		if d.borrow(p, s.lo); !st.borrows {
			s.assign(d, d)
		}
	} else {
		d.becomeDense()
		s.scattered(st, movers[d.size].gather, d.room(s.lo))
	}
}

func (s *strip) store(st *step) {
	r, index, x := &s.regions[st.id], &s.values[st.args[0]], &s.values[st.args[1]]
	if p := s.single(r, index, x.size); p != nil {
		s.spread(x, p, s.hi-1, s.hi)
	} else if p := s.row(r, index, x.size); p == nil {
		s.scattered(st, movers[x.size].scatter, s.lanes(x))
	} else if s.ragged() {
		movers[x.size].place(p, s.lanes(x), s.list())
	} else {
		s.spread(x, p, s.lo, s.hi)
	}
}

func (s *strip) clear(st *step) {
	r, size := &s.regions[st.id], st.dtype.Size()
	if !s.ragged() && s.moved.Len() == 0 {
		for i := range r.count {
			clear(elements[byte](unsafe.Add(r.base, (i*s.capacity+s.lo)*size), s.count*size))
		}
		return
	}
	threads := elements[uint16](s.spares[0], s.count)
	for i, lane := range orAll(s.list(), s.count) {
		threads[i] = s.threads[s.lo+int(lane)]
	}
	clear(elements[byte](s.spares[1], s.count*size))
	for i := range r.count {
		movers[size].unpack(unsafe.Add(r.base, i*s.capacity*size), s.spares[1], threads)
	}
}
