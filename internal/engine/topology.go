package engine

import (
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/topology"
)

// modelled is the machine on which time is modelled. It is nil until one is chosen, or the devices open.
var modelled atomic.Pointer[topology.Topology]

// Topology returns the machine on which time is modelled. It needs no lock.
func Topology() *topology.Topology {
	if t := modelled.Load(); t != nil {
		return t
	}
	return topology.Default()
}

// SetTopology chooses the machine on which time is modelled, unless it has fewer devices than are open.
func SetTopology(t *topology.Topology) error {
	process.Lock()
	defer process.Unlock()
	if process.fabric != nil {
		if err := t.Holds(process.fabric.Count()); err != nil {
			return err
		}
	}
	modelled.Store(t)
	return nil
}

// checkTopology refuses to open more devices than the topology has. That is the environment's, unless one was chosen.
func checkTopology(devices int) (err error) {
	t := modelled.Load()
	if t == nil {
		if t, err = topology.Load(""); err != nil {
			return err
		}
	}
	if err = t.Holds(devices); err == nil {
		modelled.Store(t)
	}
	return err
}
