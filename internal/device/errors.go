package device

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

// ErrNoRoom says that the hardware refused an allocation.
var ErrNoRoom = errors.New("out of memory")

// FullError says that a device has no room for a buffer.
type FullError struct {
	Device             int
	Name               string
	Needs, Free, Limit int64 // bytes
}

// Error names the device, what was needed there and what was free.
func (e *FullError) Error() string {
	text := fmt.Sprintf("out of memory on %s: needs %s, %s of %s free",
		e.Name, bytesize.Format(e.Needs), bytesize.Format(e.Free), bytesize.Format(e.Limit))
	if e.Needs <= e.Free {
		text += ", but the system refused it: other programs may hold the rest"
	}
	return text
}
