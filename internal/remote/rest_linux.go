package remote

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// rest leaves the core to others, for that long if that is more than zero. Go's own timers take a millisecond at least.
func rest(nap time.Duration) {
	if nap >= time.Millisecond {
		time.Sleep(nap)
		return
	}
	if runtime.Gosched(); nap > 0 {
		span := unix.NsecToTimespec(int64(nap))
		_ = unix.Nanosleep(&span, nil) // a signal only shortens it
	} else {
		_, _, _ = unix.Syscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // cannot fail
	}
}
