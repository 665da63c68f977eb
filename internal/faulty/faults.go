package faulty

import (
	"errors"
	"fmt"
	"sync"
)

// Manner is how a command fails.
type Manner int

// The manners. Allocations and compilations fail alike in the first three.
const (
	AtOnce  Manner = iota // the work is not done, and the device raises its alarm
	Late                  // it is not done, and only a wait finds that out, as when the host is far ahead
	HalfWay               // it is done as far as its memory shows, and then fails late
	ForGood               // as Late, and the device never works again
)

// String returns the manner in words.
func (m Manner) String() string { return [...]string{"at once", "late", "half way", "for good"}[m] }

// ErrInjected is the error of an allocation or a compilation, and of all that a lost device is asked.
var ErrInjected = errors.New("injected failure")

// Faults decides which command fails, among those of all the devices that it has wrapped. The zero value fails none.
type Faults struct {
	mu     sync.Mutex
	left   int // the commands up to the one that fails, or zero
	manner Manner
	struck string
}

// Arm makes the nth command from now fail, counted from 1.
func (f *Faults) Arm(n int, manner Manner) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.left, f.manner, f.struck = n, manner, ""
}

// Disarm returns the command that has failed since Arm, such as "Launch on cpu:1", or "" if there were too few.
func (f *Faults) Disarm() (struck string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.left = 0
	return f.struck
}

// strikes counts a command, and reports whether it is to fail.
func (f *Faults) strikes(command string, d *Device) (Manner, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.left == 0 {
		return 0, false
	}
	if f.left--; f.left > 0 {
		return 0, false
	}
	f.struck = fmt.Sprintf("%s on %s", command, d.Info().Name)
	return f.manner, true
}

func (f *Faults) prompt() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.manner == AtOnce
}
