package mpi

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// keepSignalHandlers returns a function that puts back today's handlers. MPI's libraries install their own, which
// do not run on Go's signal stacks, and would turn a panic into a crash.
func keepSignalHandlers() (restore func()) {
	const standardSignals, maskBytes = 32, 8
	var actions [standardSignals][4]uint64 // the kernel's struct sigaction
	for signal := range actions {
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&actions[signal])), maskBytes, 0, 0)
	}
	return func() {
		for signal := range actions { // fails for the signals that can have no handler
			_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&actions[signal])), 0, maskBytes, 0, 0)
		}
	}
}

// yieldCore lets another process run, which may be the very peer that this one waits for.
func yieldCore() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// nap sleeps for less than the millisecond that Go's timers take in an idle process.
func nap(d time.Duration) { _ = unix.Nanosleep(new(unix.NsecToTimespec(int64(d))), nil) }
