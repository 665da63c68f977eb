package cuda

import (
	"errors"
	"fmt"
	"sync"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/nccl"
	"github.com/xrepl-go/xrepl/cuda/internal/nvrtc"
	"github.com/xrepl-go/xrepl/internal/dynlib"
)

// Report says what this machine has of CUDA. Each error in it says what to install.
type Report struct {
	Binding  string // through which this build calls the driver: "purego" or "gorgonia.org/cu"
	Driver   Library
	GPUs     []GPU
	GPUErr   error // why there are no GPUs, although there is a driver
	NVRTC    Library
	CuBLAS   Library // only matrix products need it
	CuFFT    Library // only Fourier transforms need it
	NCCL     Library // only GPUs in several processes need it
	Cache    string  // the folder of compiled kernels
	CacheErr error   // why there is no such folder, which costs only time
}

// Library is a library that is loaded at run time.
type Library struct {
	Path    string
	Version string // such as "13.0"; the driver's is that of its CUDA
	Err     error  // why it is missing or of no use
}

// GPU describes a physical GPU.
type GPU struct {
	Name         string // "NVIDIA H100 80GB HBM3"
	UUID         string // as nvidia-smi prints it; unlike a GPU's number, it is the same in every process
	Memory       int64  // bytes
	Architecture string // "sm_90"
	Peers        []int  // the GPUs, by their places in the report, whose memory this one can reach
}

// Discover looks for the driver, the GPUs and the libraries. It makes no context.
func Discover() Report {
	h := findHardware()
	r := Report{Binding: driver.Binding, Driver: Library{Err: h.driverErr}, GPUs: h.describeAll(), GPUErr: h.gpuErr}
	version := 0
	if h.library != nil {
		version = h.library.Version()
		r.Driver.Path, r.Driver.Version = h.library.Path, fmt.Sprintf("%d.%d", version/1000, version%1000/10)
	}
	if compiler, err := nvrtc.Find(h.need()); err != nil {
		r.NVRTC.Err = err
	} else {
		r.NVRTC = Library{Path: compiler.Path, Version: compiler.Version}
	}
	r.CuBLAS.Path, r.CuBLAS.Version, r.CuBLAS.Err = dynlib.CuBLAS.Describe(version)
	r.CuFFT.Path, r.CuFFT.Version, r.CuFFT.Err = dynlib.CuFFT.Describe(version)
	if library, err := nccl.Load(); err != nil {
		r.NCCL.Err = err
	} else {
		r.NCCL.Path, r.NCCL.Version = library.Describe()
	}
	if r.Cache, r.CacheErr = nvrtc.CacheFolder(); r.CacheErr != nil {
		r.CacheErr = fmt.Errorf("compiled kernels are not kept: %w", r.CacheErr)
	}
	return r
}

// GPUs returns those that xrepl can use. Where there is none, the error says what is missing: the driver, a GPU,
// or an NVRTC that suits both. It is quicker than Discover, since it loads no other library.
func GPUs() ([]GPU, error) {
	h := findHardware()
	if err := errors.Join(h.driverErr, h.gpuErr); err != nil {
		return nil, err
	}
	if _, err := kernelCache(); err != nil {
		return nil, err
	}
	return h.describeAll(), nil
}

type hardware struct {
	library           *driver.Library
	gpus              []driver.GPU
	driverErr, gpuErr error
}

var findHardware = sync.OnceValue(func() hardware { return survey(driver.Load()) })

// need returns what the GPUs ask of a compiler.
func (h hardware) need() (need nvrtc.Need) {
	for _, gpu := range h.gpus {
		need.Driver = h.library.Version()
		need.Architectures = append(need.Architectures, gpu.Architecture)
	}
	return need
}

// survey lists the GPUs of a driver, given what driver.Load returned.
func survey(library *driver.Library, err error) hardware {
	h := hardware{library: library}
	if library == nil {
		h.driverErr = err
		return h
	}
	count := 0
	if err == nil {
		count, err = library.Count()
	}
	gpus := make([]driver.GPU, count)
	for i := 0; i < count && err == nil; i++ {
		gpus[i], err = library.Describe(i)
	}
	switch {
	case errors.Is(err, driver.ErrNoDevice), err == nil && count == 0:
		h.gpuErr = errors.New("no GPU: the CUDA driver sees none; check nvidia-smi and CUDA_VISIBLE_DEVICES")
	case err != nil:
		h.driverErr = fmt.Errorf("the CUDA driver %s does not start: %w; check nvidia-smi, or install NVIDIA's driver anew",
			library.Path, err)
	default:
		h.gpus = gpus
	}
	return h
}

func (h hardware) describeAll() (gpus []GPU) {
	for i := range h.gpus {
		gpus = append(gpus, h.describe(i))
	}
	return gpus
}

func (h hardware) describe(i int) GPU {
	gpu, id := h.gpus[i], h.gpus[i].UUID
	described := GPU{
		Name: gpu.Name, Memory: gpu.Memory, Architecture: fmt.Sprintf("sm_%d", gpu.Architecture),
		UUID: fmt.Sprintf("GPU-%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]),
	}
	for peer := range h.gpus {
		if can, err := h.library.CanAccessPeer(i, peer); peer != i && err == nil && can {
			described.Peers = append(described.Peers, peer)
		}
	}
	return described
}
