package device

import "errors"

// ErrNoRoom says that the hardware refused an allocation.
var ErrNoRoom = errors.New("out of memory")
