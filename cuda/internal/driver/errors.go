package driver

import "fmt"

// Code is a CUresult other than success.
type Code int

// The codes that callers tell apart.
const (
	ErrOutOfMemory Code = 2
	ErrStub        Code = 34
	ErrNoDevice    Code = 100
	ErrPeerEnabled Code = 704
)

var meanings = map[Code]string{
	1:              "invalid value",
	ErrOutOfMemory: "out of memory",
	3:              "the driver is not initialised",
	4:              "the driver is shutting down",
	ErrStub:        "the library is the toolkit's stub, not a driver",
	46:             "the GPU is busy or unavailable",
	ErrNoDevice:    "no GPU is visible",
	200:            "invalid kernel image",
	201:            "invalid context",
	209:            "the kernel was not compiled for this GPU",
	214:            "uncorrectable memory error",
	217:            "these GPUs have no peer access",
	400:            "invalid handle",
	700:            "illegal address",
	701:            "the launch needs too many resources",
	702:            "the kernel ran past the display's time limit",
	ErrPeerEnabled: "peer access is already enabled",
	711:            "too many peers",
	716:            "misaligned address",
	719:            "the kernel failed",
	802:            "the system is not ready; is the fabric manager running?",
	803:            "the driver's library and kernel module differ in version; a reboot usually cures it",
	804:            "this GPU does not support the forward-compatibility driver",
}

// Error gives the number, after its meaning if that is known.
func (c Code) Error() string {
	if meaning, ok := meanings[c]; ok {
		return fmt.Sprintf("%s (CUDA error %d)", meaning, int(c))
	}
	return fmt.Sprintf("CUDA error %d", int(c))
}

func check(call string, result int) error {
	if result == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", call, Code(result))
}
