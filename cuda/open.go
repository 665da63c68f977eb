package cuda

import (
	"cmp"
	"os"
	"sync"
	"time"

	"github.com/xrepl-go/xrepl/cuda/internal/gpu"
	"github.com/xrepl-go/xrepl/cuda/internal/nccl"
	"github.com/xrepl-go/xrepl/cuda/internal/nvrtc"
	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/device"
)

// probeTimeout is how long the first copy between two GPUs may take before it counts as hung.
// It allows for other work, which the probe's allocations may have to wait for.
const probeTimeout = 10 * time.Second

// Open opens devices, named "gpu:0" and so on. It is how xrepl itself gets them, and its types are internal:
// a program chooses its devices with xarray.Configure.
//
// The devices on a GPU have equal shares of its free memory, less a reserve. To ask for more is an error.
func Open(r device.Request) ([]device.Device, error) {
	gpus, err := GPUs()
	if err != nil {
		return nil, err
	}
	cache, _ := kernelCache() // GPUs has succeeded
	return gpu.Open(gpu.Config{
		Driver: findHardware().library.Driver, Compiler: cache, GPUs: cmp.Or(len(r.GPUs), len(gpus)),
		Count: r.Count, Memory: r.Memory, Chosen: r.GPUs, Processes: r.Processes,
		Isolate: os.Getenv("XREPL_CUDA_ISOLATE") == "1", Tuning: render.Default, ProbeTimeout: probeTimeout,
		NCCL: nccl.Load,
	})
}

var kernelCache = sync.OnceValues(func() (*nvrtc.Cache, error) {
	folder, _ := nvrtc.CacheFolder() // without one, kernels are kept in memory
	return nvrtc.OpenCache(findHardware().need(), folder)
})
