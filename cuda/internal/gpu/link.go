package gpu

import (
	"bytes"
	"cmp"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
)

// link is how one context gets bytes from another.
type link uint8

const (
	staged link = iota // through pinned host memory
	copied             // by peer copies, which the probe has passed
	mapped             // by peer copies or by kernels' loads: peer access is on, and the probe has passed
)

const probeBytes = 1 << 20

// links decides each link on its first use. Links go one way.
type links struct {
	timeout time.Duration
	decided sync.Map // from [2]*context to func() link
}

func (l *links) between(to, from *context) link {
	key := [2]*context{to, from}
	decide, ok := l.decided.Load(key)
	if !ok {
		decide, _ = l.decided.LoadOrStore(key, sync.OnceValue(func() link { return l.probeInTime(to, from) }))
	}
	return decide.(func() link)()
}

// probeInTime abandons a probe that does not return, as under some IOMMUs.
func (l *links) probeInTime(to, from *context) link {
	if to.do(func() error { return nil }) != nil {
		return staged // the contexts have been released
	}
	verdict := make(chan link, 1)
	go func() { verdict <- connect(to, from) }()
	select {
	case result := <-verdict:
		return result
	case <-time.After(l.timeout):
		to.stuck.Store(true)
		from.stuck.Store(true)
		return staged
	}
}

// connect turns peer access on, unless the contexts are isolated, and tries it out.
func connect(to, from *context) link {
	if !to.primary {
		if probe(to, from) != nil {
			return staged
		}
		return copied
	}
	d := to.driver
	if can, err := d.CanAccessPeer(to.gpu, from.gpu); err != nil || !can {
		return staged
	}
	err := to.enter(func() error { return d.EnablePeerAccess(from.handle) })
	if err != nil && !errors.Is(err, driver.ErrPeerEnabled) {
		return staged
	}
	if probe(to, from) != nil {
		_ = to.enter(func() error { return d.DisablePeerAccess(from.handle) }) // nothing will use it either way
		return staged
	}
	return mapped
}

// probe checks that a peer copy delivers what was sent. Some machines corrupt it, and report success.
// It has streams of its own, so that a copy that hangs holds up no device.
func probe(to, from *context) error {
	d := to.driver
	pinned := func() ([]byte, error) { return d.AllocPinned(probeBytes) }
	want := make([]byte, probeBytes)
	for i := range want {
		want[i] = byte(rand.Uint32()) // unlike anything that an earlier probe left behind
	}
	return withBuffer(from, func(src driver.Address, s driver.Stream) error {
		if err := cmp.Or(d.Upload(src, want, s), d.FinishStream(s)); err != nil {
			return err
		}
		return withBuffer(to, func(dst driver.Address, s driver.Stream) error {
			return with(pinned, d.FreePinned, func(got []byte) error {
				err := cmp.Or(d.CopyPeer(dst, to.handle, src, from.handle, probeBytes, s), d.Download(got, dst, s), d.FinishStream(s))
				if err == nil && !bytes.Equal(got, want) {
					return errors.New("a peer copy changed its bytes")
				}
				return err
			})
		})
	})
}

// withBuffer lends f a buffer and a stream, with the context current. f may make another one current.
func withBuffer(c *context, f func(driver.Address, driver.Stream) error) error {
	d := c.driver
	return c.enter(func() error {
		return with(func() (driver.Address, error) { return d.Alloc(probeBytes) }, d.Free, func(a driver.Address) error {
			return with(d.NewStream, d.DestroyStream, func(s driver.Stream) error {
				return cmp.Or(f(a, s), d.SetCurrent(c.handle))
			})
		})
	})
}

func with[T any](create func() (T, error), destroy, use func(T) error) error {
	made, err := create()
	if err != nil {
		return err
	}
	return cmp.Or(use(made), destroy(made))
}
