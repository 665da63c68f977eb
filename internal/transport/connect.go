package transport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/remote"
)

// GPU is a device that has carriers of its own.
type GPU interface {
	device.Joiner
	UUID() string
	// LoadNCCL returns NCCL's version, or why the device cannot use it.
	LoadNCCL() (version string, err error)
	// Carrier returns the carrier of all devices that were opened with this one. network is nil unless the route is Aware.
	Carrier(peers *remote.Peers, plan Plan, network AwareNetwork) (remote.Carrier, error)
}

// AwareNetwork is an MPI that reports that it takes addresses in a GPU's memory.
type AwareNetwork interface {
	SendAt(to, tag int, address uintptr, bytes int64) remote.Request
	ReceiveAt(from, tag int, address uintptr, bytes int64) remote.Request
	// Within wraps each later poll of the library in a call of around. Nil ends that.
	Within(around func(f func() error) error)
}

// Connect returns the carrier of a rank's devices. All ranks must call it, and either all succeed or none does.
// network is nil unless the MPI is CUDA-aware.
func Connect(peers *remote.Peers, devices []device.Device, host string, network AwareNetwork) (remote.Carrier, error) {
	own, gpu := offerOf(devices)
	own.Host, own.Aware = host, network != nil
	offers, err := gather(peers, own)
	if err != nil {
		return nil, err
	}
	plan, err := decide(offers)
	if err != nil {
		return nil, err
	}
	if plan.Size == 0 {
		return remote.MemoryCarrier(peers, devices), nil
	}
	if plan.Route == NCCL {
		if plan.ID, err = shareID(peers, offers, gpu); err != nil {
			return nil, err
		}
	}
	if plan.Route != Aware {
		network = nil
	}
	carrier := remote.ChunkedCarrier(peers, devices, ChunkBytes)
	if gpu != nil {
		carrier, err = gpu.Carrier(peers, plan, network)
	}
	if failure := anyFailure(peers, err); failure != nil {
		if err == nil {
			_ = carrier.Close() // the first error says more
		}
		return nil, fmt.Errorf("%s does not start: %w; %s=staged-mpi needs nothing but MPI", plan.Route, failure, Variable)
	}
	return carrier, nil
}

func offerOf(devices []device.Device) (own offer, gpu GPU) {
	own.Setting, own.GPUs = strings.ToLower(strings.TrimSpace(os.Getenv(Variable))), make([]string, len(devices))
	for i, d := range devices {
		if g, ok := d.(GPU); ok {
			own.GPUs[i], gpu = g.UUID(), g
		}
	}
	if gpu != nil && cmp.Or(routes[own.Setting], NCCL) == NCCL { // loading takes time
		var err error
		if own.NCCL, err = gpu.LoadNCCL(); err != nil {
			own.NoNCCL = err.Error()
		}
	}
	return own, gpu
}

// shareID has the first rank with a GPU make the id. NCCL reads the environment then, or at its first communicator.
func shareID(peers *remote.Peers, offers []offer, gpu GPU) (id [128]byte, err error) {
	for name, value := range disguise(offers, peers.Rank()) {
		if os.Getenv(name) == "" {
			err = cmp.Or(err, os.Setenv(name, value))
		}
	}
	var made device.CliqueReply
	maker := slices.IndexFunc(offers, offer.onGPU)
	if err == nil && maker == peers.Rank() {
		made, err = gpu.Clique(device.CliqueCall{Verb: device.NewID})
	}
	if err = anyFailure(peers, err); err != nil {
		return id, fmt.Errorf("NCCL does not start: %w; %s=staged-mpi needs nothing but MPI", err, Variable)
	}
	ids, err := gather(peers, made.ID[:])
	copy(id[:], ids[maker])
	return id, err
}

// anyFailure gives all ranks the error of the lowest rank that has one.
func anyFailure(peers *remote.Peers, own error) error {
	text := ""
	if own != nil {
		text = own.Error()
	}
	texts, err := gather(peers, text)
	if rank := slices.IndexFunc(texts, func(text string) bool { return text != "" }); rank >= 0 {
		return fmt.Errorf("on rank %d: %s", rank, texts[rank])
	}
	return err
}

func gather[T any](peers *remote.Peers, own T) ([]T, error) {
	text, _ := json.Marshal(own) // plain data cannot fail
	texts, err := peers.Gather(text)
	all := make([]T, len(texts))
	for i := 0; i < len(all) && err == nil; i++ {
		err = json.Unmarshal(texts[i], &all[i])
	}
	return all, err
}
