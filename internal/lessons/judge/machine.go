package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/machine"
	"github.com/xrepl-go/xrepl/internal/topology"
)

// Machine is what a lesson runs on. It leaves nothing to the environment.
type Machine struct {
	Devices      string
	Memory       int64
	Topology     string // a preset, or the name of a file
	TopologyText string // of the file
}

// Preset reports whether the topology needs no file.
func (m Machine) Preset() bool {
	return slices.Contains(topology.Presets(), strings.ToLower(m.Topology))
}

// Model returns the topology.
func (m Machine) Model() (*topology.Topology, error) {
	if m.Preset() {
		return topology.Load(m.Topology)
	}
	return topology.Parse(m.Topology, m.TopologyText)
}

// Install replaces the devices of the process. Earlier arrays must not be used again.
func (m Machine) Install() error {
	model, err := m.Model()
	if err != nil {
		return err
	}
	opened, err := machine.Open(m.Devices, m.Memory)
	if err != nil {
		return err
	}
	// The old topology may have no room for the new devices, nor the new one for the old.
	return cmp.Or(engine.SetTopology(topology.Default()), engine.Install(opened), engine.SetTopology(model))
}

// Dry reports whether the devices that have been installed hold no values.
func Dry() (dry bool) {
	_ = engine.Do("learn", func(op *engine.Op) error { dry = op.Dry(); return nil }) // fails only if there are no devices
	return dry
}
