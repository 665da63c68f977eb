//go:build unix

package jupyter

import (
	"errors"
	"os"
	"strconv"
	"syscall"
	"time"
)

// outlivedParent waits for the end of the process whose id Jupyter has given. Without one it returns false at once.
func outlivedParent(id string) bool {
	pid, err := strconv.Atoi(id)
	if err != nil || pid <= 0 {
		return false
	}
	// A process that nobody has waited for still takes signals, but has lost its children.
	direct := os.Getppid() == pid
	for !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) && (!direct || os.Getppid() == pid) {
		time.Sleep(500 * time.Millisecond)
	}
	return true
}
