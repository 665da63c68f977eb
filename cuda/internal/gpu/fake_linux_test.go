package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/gokernel/cudac"
)

// fake is a driver whose GPUs are Go memory. It copies at once and runs no kernel, but it enforces
// the rules about contexts that one real GPU does not reveal.
type fake struct {
	driver.Driver // nil: what the tests never need panics

	architecture int // zero for 90
	noPeers      bool
	corrupt      bool
	hang         chan struct{} // if not nil, peer copies wait for it

	mu         sync.Mutex
	current    map[int]driver.Context    // by thread
	owners     map[uint64]driver.Context // of the live buffers, streams, events and modules
	memory     map[uint64][]byte         // by the high half of an address
	recorded   map[driver.Event]bool
	access     map[[2]driver.Context]bool // who may reach whom
	last       uint64
	used       int64
	peerCopies int
	starts     []cudac.Start // of LaunchShared, without their names
	pinned     [][]byte
	live       int // contexts and pinned allocations
}

const fakeMemory = 1 << 28

func (f *fake) config(gpus int) Config {
	f.current, f.owners, f.memory = map[int]driver.Context{}, map[uint64]driver.Context{}, map[uint64][]byte{}
	f.recorded, f.access = map[driver.Event]bool{}, map[[2]driver.Context]bool{}
	return Config{Driver: f, Compiler: f, GPUs: gpus, Tuning: render.Default, ProbeTimeout: time.Minute}
}

// in runs a call that needs a current context, which must own those handles.
func (f *fake) in(call func(c driver.Context) error, handles ...uint64) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := f.current[unix.Gettid()]
	for _, h := range handles {
		if f.owners[h] != c {
			return fmt.Errorf("handle %d belongs to context %d, and %d is current", h, f.owners[h], c)
		}
	}
	if c == 0 {
		return errors.New("no context is current")
	}
	return call(c)
}

func (f *fake) locked(call func()) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	call()
	return nil
}

func create[T ~uintptr](f *fake) (h T, err error) {
	err = f.in(func(c driver.Context) error {
		f.last++
		h, f.owners[f.last] = T(f.last), c
		return nil
	})
	return h, err
}

func (f *fake) destroy(h uint64) error {
	return f.in(func(driver.Context) error { delete(f.owners, h); return nil }, h)
}

func (f *fake) at(a driver.Address) []byte { return f.memory[uint64(a>>32)][uint32(a):] }

func (f *fake) Cubin(string, int) ([]byte, bool, error) { return []byte{0}, true, nil }

func (f *fake) Describe(gpu int) (driver.GPU, error) {
	return driver.GPU{Name: fmt.Sprint("Fake ", gpu), UUID: [16]byte{byte(gpu)}, Memory: fakeMemory, Architecture: cmp.Or(f.architecture, 90)}, nil
}

func (f *fake) CanAccessPeer(int, int) (bool, error) { return !f.noPeers, nil }

func (f *fake) RetainPrimary(gpu int) (driver.Context, error) {
	return driver.Context(1 + gpu), f.locked(func() { f.live++ })
}

func (f *fake) NewContext(int) (c driver.Context, err error) {
	err = f.locked(func() { f.live++; c = driver.Context(100 + f.live) })
	return c, err
}

func (f *fake) ReleasePrimary(int) error { return f.locked(func() { f.live-- }) }

func (f *fake) DestroyContext(driver.Context) error { return f.locked(func() { f.live-- }) }

func (f *fake) SetCurrent(c driver.Context) error {
	return f.locked(func() { f.current[unix.Gettid()] = c })
}

func (f *fake) EnablePeerAccess(peer driver.Context) error {
	return f.in(func(c driver.Context) error { f.access[[2]driver.Context{c, peer}] = true; return nil })
}

func (f *fake) DisablePeerAccess(peer driver.Context) error {
	return f.in(func(c driver.Context) error { delete(f.access, [2]driver.Context{c, peer}); return nil })
}

func (f *fake) FreeMemory() (int64, error) { return fakeMemory, nil }

func (f *fake) Alloc(bytes int64) (driver.Address, error) {
	h, err := create[uintptr](f)
	if err != nil {
		return 0, err
	}
	return driver.Address(h) << 32, f.in(func(driver.Context) error {
		if f.used+bytes > fakeMemory {
			delete(f.owners, uint64(h))
			return driver.ErrOutOfMemory
		}
		f.memory[uint64(h)], f.used = make([]byte, bytes), f.used+bytes
		return nil
	})
}

func (f *fake) Free(a driver.Address) error {
	return errors.Join(f.destroy(uint64(a>>32)), f.locked(func() {
		f.used -= int64(len(f.at(a)))
		delete(f.memory, uint64(a>>32))
	}))
}

func (f *fake) AllocPinned(bytes int) ([]byte, error) {
	memory := make([]byte, bytes)
	return memory, f.in(func(driver.Context) error { f.live, f.pinned = f.live+1, append(f.pinned, memory); return nil })
}

func (f *fake) FreePinned([]byte) error {
	return f.in(func(driver.Context) error { f.live--; return nil })
}

func (f *fake) Upload(dst driver.Address, src []byte, s driver.Stream) error {
	return f.in(func(driver.Context) error { copy(f.at(dst), src); return nil }, uint64(dst>>32), uint64(s))
}

func (f *fake) Download(dst []byte, src driver.Address, s driver.Stream) error {
	return f.in(func(driver.Context) error { copy(dst, f.at(src)); return nil }, uint64(src>>32), uint64(s))
}

func (f *fake) Copy(dst, src driver.Address, bytes int64, s driver.Stream) error {
	return f.in(func(driver.Context) error { copy(f.at(dst), f.at(src)[:bytes]); return nil },
		uint64(dst>>32), uint64(src>>32), uint64(s))
}

func (f *fake) CopyPeer(dst driver.Address, to driver.Context, src driver.Address, from driver.Context, bytes int64, s driver.Stream) error {
	if f.hang != nil {
		<-f.hang
	}
	return f.in(func(c driver.Context) error {
		if c != to || f.owners[uint64(src>>32)] != from {
			return errors.New("a peer copy names the wrong contexts")
		}
		f.peerCopies++
		if copy(f.at(dst), f.at(src)[:bytes]); f.corrupt {
			f.at(dst)[bytes-1]++
		}
		return nil
	}, uint64(dst>>32), uint64(s))
}

func (f *fake) Fill(driver.Address, byte, int64, driver.Stream) error { return nil }

func (f *fake) NewStream() (driver.Stream, error) { return create[driver.Stream](f) }

func (f *fake) DestroyStream(s driver.Stream) error { return f.destroy(uint64(s)) }

func (f *fake) FinishStream(driver.Stream) error { return nil }

func (f *fake) NewEvent() (driver.Event, error) { return create[driver.Event](f) }

func (f *fake) DestroyEvent(e driver.Event) error { return f.destroy(uint64(e)) }

func (f *fake) Record(e driver.Event, s driver.Stream) error {
	return f.in(func(driver.Context) error { f.recorded[e] = true; return nil }, uint64(e), uint64(s))
}

func (f *fake) Wait(s driver.Stream, e driver.Event) error {
	return f.in(func(driver.Context) error {
		if !f.recorded[e] {
			return errors.New("a wait for an event that is not recorded")
		}
		return nil
	}, uint64(s))
}

func (f *fake) FinishEvent(driver.Event) error { return nil }

func (f *fake) LoadModule([]byte) (driver.Module, error) { return create[driver.Module](f) }

func (f *fake) UnloadModule(m driver.Module) error { return f.destroy(uint64(m)) }

func (f *fake) Kernel(m driver.Module, _ string) (driver.Kernel, error) { return driver.Kernel(m), nil }

func (f *fake) Launch(k driver.Kernel, _, _ int, _ []byte, s driver.Stream) error {
	return f.in(func(driver.Context) error { return nil }, uint64(k), uint64(s))
}

func (f *fake) LaunchShared(k driver.Kernel, blocks, threads, sharedBytes int, argument []byte, s driver.Stream) error {
	return f.in(func(driver.Context) error {
		f.starts = append(f.starts, cudac.Start{Blocks: blocks, Threads: threads, SharedBytes: sharedBytes, Argument: argument})
		return checkGrid(blocks, threads, sharedBytes, argument)
	}, uint64(k), uint64(s))
}

// checkGrid holds a launch to what every GPU accepts.
func checkGrid(blocks, threads, sharedBytes int, argument []byte) error {
	if blocks < 1 || blocks > math.MaxInt32 || threads < 1 || threads > 1024 || sharedBytes > 48<<10 || len(argument) > 4096 {
		return fmt.Errorf("a launch of %d blocks of %d threads, with %d bytes shared and %d of argument", blocks, threads, sharedBytes, len(argument))
	}
	return nil
}
