package gpu

import (
	"cmp"
	"sync"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

const (
	slotBytes = 2 << 20
	slotCount = 16
	// smallUpload is the most that the driver copies into the stream itself, without waiting for it.
	smallUpload = 64 << 10
	// Chunks by which a transfer's second half lags behind its first. The host's copies are the slower
	// half, so most slots should be in one, each on a core of its own.
	uploadLag, downloadLag = 12, 2
)

// staging moves bytes between the GPU and the host through a ring of pinned slots.
// It belongs to the queue's work.
type staging struct {
	ctx    *context
	stream driver.Stream
	slots  [slotCount]slot
}

type slot struct {
	memory  []byte       // allocated on first use
	used    driver.Event // follows the stream's last use of the memory
	copying sync.WaitGroup
}

// chunk returns the slot of a transfer's chunk i, and the chunk's range.
func (s *staging) chunk(i, bytes int) (_ *slot, from, to int) {
	return &s.slots[i%slotCount], i * slotBytes, min((i+1)*slotBytes, bytes)
}

func (s *staging) allocate(sl *slot) (err error) {
	if sl.memory == nil {
		sl.memory, err = s.ctx.driver.AllocPinned(slotBytes)
	}
	return err
}

// pipeline calls first and then second on each chunk, the second lag chunks later.
// It returns when no host copy is running.
func (s *staging) pipeline(bytes, lag int, first, second func(sl *slot, from, to int) error) error {
	defer func() {
		for i := range s.slots {
			s.slots[i].copying.Wait()
		}
	}()
	chunks := intmath.CeilDiv(bytes, slotBytes)
	for i := range chunks + lag {
		if i < chunks {
			sl, from, to := s.chunk(i, bytes)
			if err := s.allocate(sl); err != nil {
				return err
			}
			if err := first(sl, from, to); err != nil {
				return err
			}
		}
		if i >= lag {
			if err := second(s.chunk(i-lag, bytes)); err != nil {
				return err
			}
		}
	}
	return nil
}

// copy starts a host copy. It does the last of a transfer at once, since nothing could overlap it.
func (sl *slot) copy(dst, src []byte, last bool) {
	if last {
		copy(dst, src)
	} else {
		sl.copying.Go(func() { copy(dst, src) })
	}
}

// drain queues the upload of a slot's first bytes.
func (s *staging) drain(sl *slot, dst driver.Address, bytes int) error {
	if err := s.ctx.driver.Upload(dst, sl.memory[:bytes], s.stream); err != nil {
		return err
	}
	return s.ctx.record(&sl.used, s.stream)
}

// upload has read src when it returns.
func (s *staging) upload(dst driver.Address, src []byte) error {
	if len(src) == 0 {
		return nil
	}
	if len(src) <= smallUpload {
		return s.ctx.driver.Upload(dst, src, s.stream)
	}
	return s.pipeline(len(src), uploadLag, func(sl *slot, from, to int) error {
		if sl.used != 0 {
			if err := s.ctx.driver.FinishEvent(sl.used); err != nil {
				return err
			}
		}
		sl.copy(sl.memory, src[from:to], to == len(src))
		return nil
	}, func(sl *slot, from, to int) error {
		sl.copying.Wait()
		return s.drain(sl, dst+driver.Address(from), to-from)
	})
}

// download has written dst when it returns.
func (s *staging) download(dst []byte, src driver.Address) error {
	return s.pipeline(len(dst), downloadLag, func(sl *slot, from, to int) error {
		sl.copying.Wait()
		if err := s.ctx.driver.Download(sl.memory[:to-from], src+driver.Address(from), s.stream); err != nil {
			return err
		}
		return s.ctx.record(&sl.used, s.stream)
	}, func(sl *slot, from, to int) error {
		if err := s.ctx.driver.FinishEvent(sl.used); err != nil {
			return err
		}
		sl.copy(dst[from:to], sl.memory, to == len(dst))
		return nil
	})
}

// inlet is what a device keeps for the messages of one peer.
type inlet struct {
	copied driver.Event // of the device: follows its latest copy from the peer

	// These belong to the peer's context. On the stream the device downloads the peer's bytes for itself.
	ctx    *context
	stream driver.Stream
	filled driver.Event
}

// pull queues a copy from a peer by way of the slots, after the peer's event ready.
// Events order the two streams, so the host waits for nothing.
func (s *staging) pull(dst driver.Address, in *inlet, src driver.Address, bytes int, ready driver.Event) error {
	d := s.ctx.driver
	return s.pipeline(bytes, 0, func(sl *slot, from, to int) error {
		err := in.ctx.enter(func() error { return in.fill(sl, src+driver.Address(from), to-from, ready) })
		return cmp.Or(err, d.SetCurrent(s.ctx.handle))
	}, func(sl *slot, from, to int) error {
		if err := d.Wait(s.stream, in.filled); err != nil {
			return err
		}
		return s.drain(sl, dst+driver.Address(from), to-from)
	})
}

func (in *inlet) fill(sl *slot, src driver.Address, bytes int, ready driver.Event) (err error) {
	if in.stream == 0 {
		if in.stream, err = in.ctx.newStream(in.ctx.driver.NewStream); err != nil {
			return err
		}
	}
	for _, e := range [...]driver.Event{ready, sl.used} {
		if e != 0 {
			if err := in.ctx.driver.Wait(in.stream, e); err != nil {
				return err
			}
		}
	}
	if err := in.ctx.driver.Download(sl.memory[:bytes], src, in.stream); err != nil {
		return err
	}
	return in.ctx.record(&in.filled, in.stream)
}

// free needs an idle stream.
func (s *staging) free() (err error) {
	for i := range s.slots {
		if sl := &s.slots[i]; sl.memory != nil {
			err = cmp.Or(err, s.ctx.driver.FreePinned(sl.memory))
			sl.memory = nil
		}
	}
	return err
}
