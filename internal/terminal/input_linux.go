package terminal

import (
	"fmt"
	"os"
	"syscall"
)

// reopen returns a terminal's file anew, so that making it nonblocking does not touch the one that the shell shares.
func reopen(terminal *os.File) (*os.File, error) {
	return os.OpenFile(fmt.Sprintf("/dev/fd/%d", terminal.Fd()), os.O_RDWR|syscall.O_NOCTTY, 0)
}
