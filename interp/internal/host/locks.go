package host

import (
	"sync"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// addLocks makes waits end at a stop, and a wrong Unlock end the run where it would end the process.
func (l *Library) addLocks() {
	acquire := func(try func() bool, lock, unlock func()) {
		if !try() {
			l.machine.Await(lock, unlock)
		}
	}
	// If the other kind of lock can be had, this kind is not held.
	release := func(unlock func(), try func() bool, undo func(), fault run.Fatal) {
		if try() {
			undo()
			panic(fault)
		}
		unlock()
	}
	l.funcs["(*sync.Mutex).Lock"] = func(m *sync.Mutex) { acquire(m.TryLock, m.Lock, m.Unlock) }
	l.funcs["(*sync.RWMutex).Lock"] = func(m *sync.RWMutex) { acquire(m.TryLock, m.Lock, m.Unlock) }
	l.funcs["(*sync.RWMutex).RLock"] = func(m *sync.RWMutex) { acquire(m.TryRLock, m.RLock, m.RUnlock) }
	l.funcs["(*sync.Mutex).Unlock"] = func(m *sync.Mutex) {
		release(m.Unlock, m.TryLock, m.Unlock, "sync: unlock of unlocked mutex")
	}
	l.funcs["(*sync.RWMutex).Unlock"] = func(m *sync.RWMutex) {
		release(m.Unlock, m.TryRLock, m.RUnlock, "sync: Unlock of unlocked RWMutex")
	}
	l.funcs["(*sync.RWMutex).RUnlock"] = func(m *sync.RWMutex) {
		release(m.RUnlock, m.TryLock, m.Unlock, "sync: RUnlock of unlocked RWMutex")
	}
	l.funcs["(*sync.WaitGroup).Wait"] = func(group *sync.WaitGroup) { l.machine.Await(group.Wait, func() {}) }
	l.funcs["(*sync.Cond).Wait"] = l.machine.WaitFor
}
