package topology

import (
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
)

// All is the size of a group that holds every device.
const All = math.MaxInt32

// Topology is a modelled machine.
type Topology struct {
	Name    string // of the preset, or the file's path
	Source  string // the text that it was read from
	Devices int    // the most that it has, or All

	Launch       float64 // seconds that each kernel takes beyond its work
	Device, Host Speeds
	Tree         []Link // one or more, from the devices up. Each one's Group divides the next one's
	Shortcut     *Link  // or nil. Each device has a port of its own, to the others of its group

	devicesLine int // where the file gives Devices, for the error of Holds
}

// Speeds is how fast a processor works.
type Speeds struct {
	Memory                    float64 // bytes read and written in a second
	Float16, Float32, Float64 float64 // operations in a second
}

// Link is one kind of connection.
type Link struct {
	Name      string
	Bandwidth float64 // bytes in a second, each way
	Latency   float64 // seconds that it adds to a transfer
	Group     int     // how many devices share one, or for a shortcut how many it joins
}

// Lane is one direction of one link, for which transfers contend.
type Lane struct {
	*Link
	ID int // small, and the same only for the same lane
}

// Route appends to lanes those that a transfer crosses, and returns its latency. One of the ends may be Host.
func (t *Topology) Route(lanes []Lane, from, to int) (_ []Lane, latency float64) {
	levels := len(t.Tree) + 1
	// out numbers the lane that leaves a group. The one that enters it has the next number.
	out := func(level, group int) int { return 2 * (group*levels + level) }
	if s := t.Shortcut; s != nil && s.together(from, to) {
		return append(lanes, Lane{s, out(len(t.Tree), from)}, Lane{s, out(len(t.Tree), to) + 1}), s.Latency
	}
	for level := range t.Tree {
		l := &t.Tree[level]
		if l.together(from, to) && (level > 0 || from == to) { // devices that share their first link talk over it
			break
		}
		if latency += l.Latency; from != device.Host {
			lanes = append(lanes, Lane{l, out(level, from/l.Group)})
		}
		if to != device.Host {
			lanes = append(lanes, Lane{l, out(level, to/l.Group) + 1})
		}
	}
	return lanes, latency
}

func (l *Link) together(a, b int) bool {
	return a != device.Host && b != device.Host && a/l.Group == b/l.Group
}

// Holds refuses more devices than the machine has.
func (t *Topology) Holds(devices int) error {
	if devices <= t.Devices {
		return nil
	}
	return fmt.Errorf("%s:%d: the topology describes %d devices, but %d are open; raise that number, or open fewer with --devices",
		t.Name, t.devicesLine, t.Devices, devices)
}

// Links returns the shortcut, if there is one, and then the tree's.
func (t *Topology) Links() []Link {
	if t.Shortcut == nil {
		return t.Tree
	}
	return append([]Link{*t.Shortcut}, t.Tree...)
}
