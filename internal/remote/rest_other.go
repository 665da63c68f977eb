//go:build !linux

package remote

import (
	"runtime"
	"time"
)

// rest leaves the core to others, for that long if that is more than zero.
func rest(nap time.Duration) {
	runtime.Gosched()
	time.Sleep(nap)
}
