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
	needs, free, limit := bytesize.Format(e.Needs), bytesize.Format(e.Free), bytesize.Format(e.Limit)
	text := fmt.Sprintf("out of memory on %s: needs %s, ", e.Name, needs)
	switch {
	case e.Needs <= e.Free:
		return text + fmt.Sprintf("which the system refused, though the limit is %s: other programs may hold the rest", limit)
	case needs == free: // once they are rounded
		return text + fmt.Sprintf("which is %s more than is free of %s", bytesize.Format(e.Needs-e.Free), limit)
	}
	return text + fmt.Sprintf("%s of %s free", free, limit)
}
