package gpu

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device/queue"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// context is a CUDA context, with what lives as long as it does: streams, events and the latest kernels.
// Peers use those too, so no context is released until all devices are closed.
type context struct {
	driver   driver.Driver
	handle   driver.Context
	gpu      int
	primary  bool
	compiler Compiler
	about    driver.GPU

	life     sync.RWMutex // read-locked by callers' threads, and locked for the release
	released bool
	// stuck is set when a probe never returned. Releasing the context would then hang too.
	stuck atomic.Bool

	// launching is read-locked to allocate or to load a kernel, which may wait for NCCL's kernels and so must not begin
	// while only some of those are launched.
	launching sync.RWMutex

	modules modules

	mu       sync.Mutex
	streams  []driver.Stream // all on which kernels are launched
	cleanups []func() error
}

func openContext(c Config, gpu int) (*context, error) {
	about, err := c.Driver.Describe(gpu)
	if err != nil {
		return nil, err
	}
	ctx := &context{
		driver: c.Driver, gpu: gpu, primary: !c.Isolate, compiler: c.Compiler, about: about,
		modules: modules{kept: kernel.KeptPrograms, kernels: map[kernelKey]loadedKernel{}},
	}
	if ctx.primary {
		ctx.handle, err = c.Driver.RetainPrimary(gpu)
	} else {
		ctx.handle, err = c.Driver.NewContext(gpu)
	}
	if err != nil {
		return nil, err
	}
	return ctx, nil
}

// do calls f with the context current, on the caller's thread.
func (c *context) do(f func() error) error {
	c.life.RLock()
	defer c.life.RUnlock()
	if c.released {
		return queue.ErrClosed
	}
	return c.enter(f)
}

// enter is do for callers that know the context to be alive.
func (c *context) enter(f func() error) error {
	defer c.Leave()
	if err := c.Enter(); err != nil {
		return err
	}
	return f()
}

// Enter makes the context current, on a thread that stays the caller's until Leave.
func (c *context) Enter() error {
	runtime.LockOSThread()
	return c.driver.SetCurrent(c.handle)
}

// Leave follows each Enter.
func (c *context) Leave() { runtime.UnlockOSThread() }

// keep makes something in the context, which must be current, and destroys it at the release.
func keep[T any](c *context, create func() (T, error), destroy func(T) error) (T, error) {
	made, err := create()
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.cleanups = append(c.cleanups, func() error { return destroy(made) })
	}
	return made, err
}

func (c *context) newStream(create func() (driver.Stream, error)) (driver.Stream, error) {
	stream, err := keep(c, create, c.driver.DestroyStream)
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.streams = append(c.streams, stream)
	}
	return stream, err
}

// record records an event, after making it if it is zero. The context must be current.
func (c *context) record(e *driver.Event, s driver.Stream) (err error) {
	if *e == 0 {
		if *e, err = keep(c, c.driver.NewEvent, c.driver.DestroyEvent); err != nil {
			return err
		}
	}
	return c.driver.Record(*e, s)
}

func (c *context) release() error {
	c.life.Lock()
	defer c.life.Unlock()
	if c.released = true; c.stuck.Load() {
		return nil
	}
	return c.enter(func() error {
		first := c.unload(c.modules.loaded)
		for _, cleanup := range slices.Backward(c.cleanups) {
			first = cmp.Or(first, cleanup())
		}
		if c.primary {
			return cmp.Or(first, c.driver.ReleasePrimary(c.gpu))
		}
		return cmp.Or(first, c.driver.DestroyContext(c.handle))
	})
}
