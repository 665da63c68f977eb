package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/device"
)

// largestListed is how many arrays or devices an error names.
const largestListed = 3

// Crowded is the error of an operation that has found a device full, with what fills it and what helps.
type Crowded struct {
	error
	Full      *device.FullError
	Occupants []Occupant
}

// Occupant is an array that holds memory on a full device.
type Occupant struct {
	Name  string
	Bytes int64
	Base  int // as in its Footprint
}

// Unwrap returns the error of the operation.
func (c *Crowded) Unwrap() error { return c.error }

// Error adds the largest occupants and the remedies.
func (c *Crowded) Error() string {
	largest := slices.SortedStableFunc(slices.Values(c.Occupants), func(a, b Occupant) int { return cmp.Compare(b.Bytes, a.Bytes) })
	var list []string
	for _, o := range largest[:min(len(largest), largestListed)] {
		list = append(list, fmt.Sprintf("%s (%s)", o.Name, bytesize.Format(o.Bytes)))
	}
	text := c.error.Error()
	if list != nil {
		text += "; the largest arrays there: " + strings.Join(list, ", ")
	}
	return text + "; " + c.remedies()
}

func (c *Crowded) remedies() string {
	switch full := c.Full; {
	case full.Device == device.Host:
		return "drop arrays, Evict(Host) them to their homes, or work on a part at a time"
	case full.Needs > full.Limit:
		return "no Evict makes that much room: use a smaller shape or dtype, more devices or a higher --device-memory"
	case full.Needs <= full.Free:
		return fmt.Sprintf("drop arrays, move them to Host with Evict(%d), or end other programs", full.Device)
	default:
		return fmt.Sprintf("drop arrays, move them to Host with Evict(%d), or use more devices or a higher --device-memory", full.Device)
	}
}

// IsFull reports whether an error says that a device is out of memory.
func IsFull(err error) bool {
	_, full := errors.AsType[*device.FullError](err)
	return full
}

// advise makes a Crowded of an operation's error, if that says that a device is full.
func (op *Op) advise(err error) error {
	full, ok := errors.AsType[*device.FullError](err)
	if !ok || IsLost(err) {
		return err
	}
	c := &Crowded{error: err, Full: full}
	if process.rehearsal != nil { // whose arrays are about to go
		return c
	}
	op.fabric.Budget.Collect()
	for _, st := range op.owners() {
		if bytes := st.bytesOn(full.Device); bytes > 0 {
			c.Occupants = append(c.Occupants, Occupant{st.String(), bytes, cmp.Or(st.whole, st.serial)})
		}
	}
	return c
}

func unlessFull(err error) error {
	if IsFull(err) {
		return nil
	}
	return err
}
