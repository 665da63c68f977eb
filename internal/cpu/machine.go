package cpu

import (
	"cmp"
	"runtime"
	"sync"
)

// assumedMemory stands in where the system does not say how much it has.
const assumedMemory = 4 << 30

// MachineMemory returns the bytes that this process can use: the lesser of physical memory and its cgroup's limit.
func MachineMemory() int64 { return machineMemory() }

var machineMemory = sync.OnceValue(func() int64 { return cmp.Or(systemMemory(), assumedMemory) })

var model = sync.OnceValue(func() string { return cmp.Or(processorName(), runtime.GOARCH+" CPU") })
