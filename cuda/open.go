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

// Open returns count devices, named "gpu:0" and so on, and dealt over the GPUs in turn. A count of
// zero gives one for each GPU.
//
// The devices on a GPU have equal shares of its free memory, less a reserve. A memory of zero makes
// that share each device's limit; more than the share is an error.
func Open(count int, memory int64) ([]device.Device, error) { return open(nil, 1, count, memory) }

func open(chosen []int, processes, count int, memory int64) ([]device.Device, error) {
	gpus, err := Count()
	if err != nil {
		return nil, err
	}
	cache, _ := kernelCache() // Count has succeeded
	return gpu.Open(gpu.Config{
		Driver: findHardware().library.Driver, Compiler: cache, GPUs: cmp.Or(len(chosen), gpus), Count: count, Memory: memory,
		Chosen: chosen, Processes: processes,
		Isolate: os.Getenv("XREPL_CUDA_ISOLATE") == "1", Tuning: render.Default, ProbeTimeout: probeTimeout,
		NCCL: func() (nccl.Library, error) { return nccl.Load() },
	})
}

var kernelCache = sync.OnceValues(func() (*nvrtc.Cache, error) {
	folder, _ := nvrtc.CacheFolder() // without one, kernels are kept in memory
	return nvrtc.OpenCache(findHardware().need(), folder)
})
