package engine

import (
	"cmp"
	"errors"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/machine"
)

// Configure opens the devices that spec names, before the first array. A memory of zero keeps the
// limit that an earlier call gave, or else the default.
func Configure(spec string, memory int64) error {
	rehearsed := lock() != nil
	defer process.Unlock()
	if rehearsed {
		return errors.New("the devices cannot change under %explain")
	}
	if process.storages > 0 {
		return errors.New("the devices cannot change after the first array is made")
	}
	return open(spec, cmp.Or(memory, process.memory))
}

func open(spec string, memory int64) error {
	if old := process.fabric; old != nil && machine.InJob() {
		process.fabric = nil // if the new devices fail, the next operation opens these again
		if err := old.Close(); err != nil {
			return err
		}
	}
	m, err := machine.Open(spec, memory)
	if err != nil {
		return err
	}
	if err := checkTopology(len(m.Devices)); err != nil {
		return errors.Join(err, exchange.NewFabric(m.Host, m.Devices, nil).Close())
	}
	process.spec, process.memory = spec, memory
	return install(m)
}

// Install replaces the devices, for tests. Earlier arrays must not be used again.
func Install(m *machine.Machine) error {
	process.Lock()
	defer process.Unlock()
	return install(m)
}

func install(m *machine.Machine) error {
	old := process.fabric
	process.fabric, process.choice = exchange.NewFabric(m.Host, m.Devices, &process.ledger), m.Choice
	process.fabric.Budget.BeforeCollecting = enlistLatest
	process.storages, process.pending, process.copied = 0, registry{}, registry{}
	process.latest, process.scratch, process.untold = nil, scratch{}, nil
	if old == nil {
		return nil
	}
	return old.Close()
}

// Choice says which devices are open, and why.
func Choice() string {
	process.Lock()
	defer process.Unlock()
	return process.choice
}
