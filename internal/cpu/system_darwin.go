package cpu

import "golang.org/x/sys/unix"

// preferHugePages does nothing, since macOS takes no such advice.
func preferHugePages([]byte) {}

func systemMemory() int64 {
	bytes, _ := unix.SysctlUint64("hw.memsize") // a failure gives zero, for unknown
	return int64(bytes)
}

func processorName() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string") // a failure gives "", for unknown
	return name
}
