package jupyter

import (
	"strconv"
	"syscall"
)

// outlivedParent waits for the end of the process whose handle Jupyter has given. Without one it returns false at once.
func outlivedParent(id string) bool {
	handle, err := strconv.Atoi(id)
	if err == nil {
		_, err = syscall.WaitForSingleObject(syscall.Handle(handle), syscall.INFINITE)
	}
	return err == nil
}
