package cuda

import "github.com/xrepl-go/xrepl/internal/device"

// UUIDs returns those of the GPUs that Count counts. Unlike a GPU's number, its UUID is the same in every process.
func UUIDs() ([]string, error) {
	count, err := Count()
	uuids := make([]string, count)
	for i := range uuids {
		uuids[i] = findHardware().describe(i).UUID
	}
	return uuids, err
}

// OpenShare is Open for one of several processes. It deals over only the GPUs at those places among the UUIDs,
// and leaves equal parts of their memory to the others of that many processes which use them.
func OpenShare(gpus []int, processes, count int, memory int64) ([]device.Device, error) {
	return open(gpus, processes, count, memory)
}
