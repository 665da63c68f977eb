package xarray

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
)

// Host is the device number of main memory. The others are 0 to NumDevices()-1.
const Host = -1

// Device describes a device.
type Device struct {
	ID     int
	Name   string // "gpu:0", "cpu:3"
	Model  string // "NVIDIA H100", "NVIDIA H100, part 2 of 4"
	Node   int    // the MPI rank that serves it; 0 without MPI
	Memory int64  // the limit in bytes
}

// Devices lists the devices, without Host.
func Devices() []Device {
	devices := make([]Device, NumDevices())
	for id := range devices {
		info := deviceInfo("Devices", id)
		devices[id] = Device{ID: id, Name: info.Name, Model: info.Model, Node: info.Rank, Memory: info.Memory}
	}
	return devices
}

func deviceInfo(name string, id int) device.Info {
	return must(name, func(op *engine.Op) (device.Info, error) {
		info, _, err := op.Device(id)
		return info, err
	})
}

// NumDevices returns the number of devices, without Host.
func NumDevices() int {
	return must("NumDevices", func(op *engine.Op) (int, error) { return op.NumDevices(), nil })
}

// Configure chooses the devices of a compiled program ("cpu:4", "gpu"), before its first array.
// Without it, XREPL_DEVICES decides, else "auto". In an MPI job they are what each rank serves.
func Configure(devices string) error {
	if err := engine.Configure(devices, 0); err != nil {
		return &Error{"Configure", err}
	}
	return nil
}

// Sync waits for the work that the devices have been given.
func Sync() { check("Sync", engine.Sync()) }

// MemoryStats is a device's memory in bytes.
type MemoryStats struct {
	InUse  int64 // by arrays, their copies, and arrays that have not been collected yet
	Cached int64 // free, and kept for the next array
	Peak   int64 // the most that the two together have been
	Limit  int64
}

// Memory returns the use of a device's memory, or of Host's.
func Memory(device int) MemoryStats {
	return must("Memory", func(op *engine.Op) (MemoryStats, error) {
		_, usage, err := op.Device(device)
		return MemoryStats(usage), err
	})
}

// Collect frees unreachable arrays now. The allocator does so by itself when it needs room.
func Collect() {
	check("Collect", engine.Do("Collect", func(op *engine.Op) error {
		op.Collect()
		return nil
	}))
}
