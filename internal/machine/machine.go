package machine

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/xrepl-go/xrepl/cuda"
	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/dry"
	"github.com/xrepl-go/xrepl/internal/job"
)

// defaultCount makes one GPU, or a laptop, a small machine of several devices.
const defaultCount = 4

// By default the CPU devices share half of main memory, and Host has a quarter. The rest is left to
// Go's heap and to other programs, so that a full device is an error and not a killed process.
const (
	deviceShare = 2
	hostShare   = 4
)

// Machine is the devices of one program.
type Machine struct {
	Devices []device.Device
	Host    device.Device
	Choice  string       // which devices, and why: "gpu:4 (one GPU, shared by 4 devices)"
	Ranks   []job.Member // nil without a job
}

// Open opens the devices that a spec names: auto, gpu, gpu:N, cpu, cpu:N, dry or dry:N. Memory is each one's limit
// in bytes, but not Host's. An empty spec and a memory of 0 mean the environment's, else the default.
// In a job, the spec says what each rank serves; dry devices need no rank.
func Open(spec string, memory int64) (*Machine, error) {
	asked, err := resolve(spec)
	if err != nil {
		return nil, err
	}
	if memory < 0 {
		return nil, fmt.Errorf("a device cannot have %d bytes of memory", memory)
	}
	if memory == 0 {
		if memory, err = ParseMemory(""); err != nil {
			return nil, err
		}
	}
	if asked.kind != dries && InJob() {
		return openJob(asked, memory)
	}
	if asked == (request{gpus, 1}) {
		defer fewHardwareQueues()()
	}
	chosen, why, err := choose(asked, countGPUs)
	if err != nil {
		return nil, err
	}
	m, total := &Machine{Choice: fmt.Sprintf("%s (%s)", chosen, why)}, cpu.MachineMemory()
	if chosen.kind == dries {
		m.Devices, m.Host = dry.Open(chosen.count, cmp.Or(memory, dry.Memory))
		return m, nil
	}
	if chosen.kind == cpus {
		m.Devices = cpu.Open(chosen.count, cmp.Or(memory, total/deviceShare/int64(chosen.count)))
	} else if m.Devices, err = cuda.Open(device.Request{Count: chosen.count, Memory: memory}); err != nil {
		return nil, refusal(chosen, err)
	}
	m.Host = cpu.Host(total / hostShare)
	return m, nil
}

// fewHardwareQueues has a CUDA driver that starts now set up only the two queues that one device can use, unless
// the user has chosen a number. The usual eight take a fifth of the time to a process's first result.
// Restoring the environment keeps the choice from child processes.
func fewHardwareQueues() (restore func()) {
	const name = "CUDA_DEVICE_MAX_CONNECTIONS"
	if _, chosen := os.LookupEnv(name); chosen || os.Setenv(name, "2") != nil {
		return func() {}
	}
	return func() { _ = os.Unsetenv(name) } // fails for no name that could be set
}

func countGPUs() (int, error) {
	found, err := cuda.GPUs()
	return len(found), err
}

// choose settles the kind and the number of devices. It looks for GPUs only if they matter, as that takes time.
func choose(asked request, countGPUs func() (int, error)) (chosen request, why string, err error) {
	switch asked.kind {
	case cpus:
		return request{cpus, cmp.Or(asked.count, defaultCount)}, "as asked", nil
	case dries:
		return request{dries, cmp.Or(asked.count, defaultCount)}, "they plan, and hold no values", nil
	}
	found, err := countGPUs()
	switch {
	case err != nil && asked.kind == auto:
		missing, _, _ := strings.Cut(err.Error(), ":") // the details and the remedy are too long for a banner
		return request{cpus, defaultCount}, missing, nil
	case err != nil:
		return asked, "", refusal(asked, err)
	case asked.kind == auto && found == 1:
		asked.count = defaultCount
	}
	chosen = request{gpus, cmp.Or(asked.count, found)}
	switch {
	case chosen.count <= found:
		return chosen, "a GPU for each device", nil
	case found == 1:
		return chosen, fmt.Sprintf("one GPU, shared by %d devices", chosen.count), nil
	}
	return chosen, fmt.Sprintf("%d GPUs, shared by %d devices", found, chosen.count), nil
}

func refusal(r request, cause error) error {
	return fmt.Errorf("cannot open the devices %s: %w; the devices cpu:%d need no GPU", r, cause, defaultCount)
}
