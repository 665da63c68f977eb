//go:build unix

package host

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// readable waits a little for input, and is false only if a read would block.
func readable(file *os.File) bool {
	const wait, selectable = 10_000, 1024 // microseconds; descriptors
	raw, err := file.SyscallConn()
	if err != nil {
		return true
	}
	ready := true
	_ = raw.Control(func(fd uintptr) { // the read will report a closed file
		if fd < selectable {
			var set unix.FdSet // macOS cannot poll a terminal
			set.Set(int(fd))
			n, err := unix.Select(int(fd)+1, &set, nil, nil, &unix.Timeval{Usec: wait})
			ready = n != 0 && !errors.Is(err, unix.EINTR)
		}
	})
	return ready
}
