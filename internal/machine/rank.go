package machine

import (
	"cmp"
	"encoding/json"
	"os"
	"runtime"

	"github.com/xrepl-go/xrepl/cuda"
	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/job"
	"github.com/xrepl-go/xrepl/internal/mpi"
	"github.com/xrepl-go/xrepl/internal/remote"
	"github.com/xrepl-go/xrepl/internal/transport"
)

// A process that a launcher has started serves from here, so that any program with arrays can be a job.
func init() {
	job.Enter(func(world *mpi.World) remote.Server {
		r := &rank{world: world, cores: runtime.GOMAXPROCS(0)}
		return remote.Server{Open: r.open, Carrier: r.carrier}
	})
}

// rank opens the devices that this process serves.
type rank struct {
	world *mpi.World
	cores int // that it may use, if no other rank does
	share share
}

func (r *rank) open(peers *remote.Peers, spec string, memory int64) ([]device.Device, error) {
	asked, err := parse(spec)
	if err != nil {
		return nil, err
	}
	all, err := survey(peers, asked.kind != cpus)
	if err != nil {
		return nil, err
	}
	if r.share, err = divide(asked, all, peers.Rank()); err != nil {
		return nil, err
	}
	s := r.share
	if os.Getenv("GOMAXPROCS") == "" {
		cpu.UseCores(max(1, r.cores/s.coreSharers))
	}
	if s.kind == cpus {
		return cpu.Open(s.count, cmp.Or(memory, cpu.MachineMemory()/deviceShare/int64(s.count*s.neighbours))), nil
	}
	return cuda.Open(device.Request{Count: s.count, Memory: memory, GPUs: s.gpus, Processes: s.gpuSharers})
}

func (r *rank) carrier(peers *remote.Peers, devices []device.Device) (remote.Carrier, error) {
	if r.world.CUDAAware() {
		return transport.Connect(peers, devices, job.HostName(), awareWorld{r.world})
	}
	return transport.Connect(peers, devices, job.HostName(), nil)
}

// awareWorld is a world as a transport.AwareNetwork.
type awareWorld struct{ *mpi.World }

func (w awareWorld) SendAt(to, tag int, address uintptr, bytes int64) remote.Request {
	return w.World.SendAt(to, tag, address, bytes)
}

func (w awareWorld) ReceiveAt(from, tag int, address uintptr, bytes int64) remote.Request {
	return w.World.ReceiveAt(from, tag, address, bytes)
}

// survey tells every rank what each has. It looks for GPUs only if they matter, as that takes time.
func survey(peers *remote.Peers, withGPUs bool) ([]resources, error) {
	own := resources{Host: job.HostName(), Cores: job.Cores()}
	if withGPUs {
		found, err := cuda.GPUs()
		if err != nil {
			own.Lack = err.Error()
		}
		for _, gpu := range found {
			own.GPUs = append(own.GPUs, gpu.UUID)
		}
	}
	text, _ := json.Marshal(own) // strings cannot fail
	texts, err := peers.Gather(text)
	all := make([]resources, len(texts))
	for i := 0; i < len(all) && err == nil; i++ {
		err = json.Unmarshal(texts[i], &all[i])
	}
	return all, err
}
