package gpu

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/nccl"
	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/recent"
)

// maxDevices bounds the threads and streams of a process.
const maxDevices = 256

// quickSorts is every GPU's Info.QuickSorts.
const quickSorts = 1 << 24

// ncclReserve is for the communicator of all devices, and those of groups.
const ncclReserve = 1<<30 + device.MaxGroups*(512<<20)

// Config says which devices to open.
type Config struct {
	Driver    driver.Driver
	Compiler  Compiler
	GPUs      int // to deal over: the driver's first, unless they are Chosen
	Chosen    []int
	Processes int   // that divide the memory of those GPUs; zero for one
	Count     int   // of devices; zero for one on each GPU
	Memory    int64 // of each device; zero for its whole share
	// Isolate gives each device a context of its own, and no peer access. Data then comes from devices
	// of lower numbers by peer copies, and from the others through pinned memory, so that both ways run.
	Isolate      bool
	Tuning       render.Tuning
	ProbeTimeout time.Duration
	NCCL         func() (nccl.Library, error) // called when it is first needed
}

// group is the devices that were opened together.
type group struct {
	Config
	devices  []*gpuDevice
	contexts []*context
	links    links
	messages queue.Rendezvous[offer, receipt]
	unclosed atomic.Int64
	ruined   atomic.Pointer[error] // the first failure from which no device can recover

	userKernels recent.Map[build, bool] // those that are compiled, or being compiled
}

// Open deals devices over the GPUs in turn: device i lies on GPU i modulo their number.
func Open(c Config) ([]device.Device, error) {
	c.Count = cmp.Or(c.Count, c.GPUs)
	if c.Count < 1 || c.Count > maxDevices {
		return nil, fmt.Errorf("cannot open %d GPU devices: the number must be from 1 to %d", c.Count, maxDevices)
	}
	if c.Memory < 0 {
		return nil, fmt.Errorf("a device cannot have %d bytes of memory", c.Memory)
	}
	g := &group{Config: c, links: links{timeout: c.ProbeTimeout}}
	g.userKernels.Size = kernel.KeptPrograms
	if err := g.openContexts(); err != nil {
		return nil, cmp.Or(err, g.release())
	}
	shares, err := g.shares()
	if err != nil {
		return nil, cmp.Or(err, g.release())
	}
	devices := make([]device.Device, c.Count)
	g.unclosed.Store(int64(c.Count))
	for id := range devices {
		g.devices = append(g.devices, g.newDevice(id, shares[id%c.GPUs]))
		devices[id] = g.devices[id]
	}
	for _, d := range g.devices {
		err = cmp.Or(err, d.queue.Call(d.start))
	}
	if err != nil {
		for _, d := range devices {
			err = cmp.Or(err, d.Close())
		}
		return nil, fmt.Errorf("opening the GPU devices: %w", err)
	}
	return devices, nil
}

// openContexts opens them side by side, since each takes a few tenths of a second.
func (g *group) openContexts() error {
	count := min(g.Count, g.GPUs)
	if g.Isolate {
		count = g.Count
	}
	g.contexts = make([]*context, count)
	errs := make([]error, count)
	var opening sync.WaitGroup
	for i := range count {
		opening.Go(func() {
			gpu := i % g.GPUs
			if g.Chosen != nil {
				gpu = g.Chosen[gpu]
			}
			if g.contexts[i], errs[i] = openContext(g.Config, gpu); errs[i] != nil {
				errs[i] = fmt.Errorf("opening GPU %d: %w", gpu, errs[i])
			}
		})
	}
	opening.Wait()
	return cmp.Or(errs...)
}

// parts counts the devices on a GPU.
func (g *group) parts(gpu int) int { return (g.Count - gpu + g.GPUs - 1) / g.GPUs }

// shares returns the memory limit of the devices on each GPU in use.
func (g *group) shares() ([]int64, error) {
	shares := make([]int64, min(g.Count, g.GPUs))
	for gpu := range shares {
		var free int64
		if err := g.contexts[gpu].do(func() (err error) {
			free, err = g.Driver.FreeMemory()
			return err
		}); err != nil {
			return nil, fmt.Errorf("opening GPU %d: %w", gpu, err)
		}
		own := free / int64(max(g.Processes, 1))
		if g.Chosen != nil { // in a job, NCCL takes memory at the first message to each peer, and cannot survive a refusal
			own -= min(ncclReserve, own/8)
		}
		limit := share(own, g.parts(gpu))
		if limit < max(g.Memory, 1) {
			return nil, fmt.Errorf("GPU %d cannot give %s to each of %d devices: it has %s free, which leaves %s for each",
				g.contexts[gpu].gpu, bytesize.Format(max(g.Memory, 1<<20)), g.parts(gpu)*max(g.Processes, 1),
				bytesize.Format(free), bytesize.Format(limit))
		}
		shares[gpu] = cmp.Or(g.Memory, limit)
	}
	return shares, nil
}

// share divides free memory into whole MiB, less a reserve for kernels, their stacks, libraries
// and the driver's rounding of allocations.
func share(free int64, parts int) int64 {
	reserve := min(max(512<<20, free/64), free/4)
	return max(0, (free-reserve)/int64(parts)-render.WorkspaceBytes) &^ (1<<20 - 1)
}

// steps guesses Info.Steps for a whole GPU from its cache, which grows with its multiprocessors. With 50 MiB
// that is 10^12 a second, a step for each float32 that such a GPU can read.
func steps(gpu driver.GPU) float64 { return 2e4 * float64(max(gpu.CacheBytes, 1<<20)) }

func (g *group) newDevice(id int, memory int64) *gpuDevice {
	ctx := g.contexts[id%len(g.contexts)]
	info := device.Info{ID: id, Name: fmt.Sprintf("gpu:%d", id), Model: ctx.about.Name, Memory: memory, QuickSorts: quickSorts}
	info.Steps = steps(ctx.about) / float64(g.parts(id%g.GPUs)*max(g.Processes, 1))
	if parts := g.parts(id % g.GPUs); parts > 1 {
		info.Model += fmt.Sprintf(", part %d of %d", id/g.GPUs+1, parts)
	}
	if g.Processes > 1 {
		info.Model += fmt.Sprintf(", shared by %d ranks", g.Processes)
	}
	return &gpuDevice{
		info: info, group: g, ctx: ctx, driver: g.Driver, queue: queue.NewWithin(info.Name, ctx),
		buffers: map[device.Buffer]int64{}, inlets: map[*gpuDevice]*inlet{},
	}
}

func (g *group) member(id int) (*gpuDevice, error) {
	if id < 0 || id >= len(g.devices) {
		return nil, fmt.Errorf("there is no route from device %d", id)
	}
	return g.devices[id], nil
}

func (g *group) release() (err error) {
	for _, ctx := range g.contexts {
		if ctx != nil {
			err = cmp.Or(err, ctx.release())
		}
	}
	return err
}
