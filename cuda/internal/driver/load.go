package driver

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/xrepl-go/xrepl/internal/dynlib"
)

const libraryName = "libcuda.so.1"

// Library is the driver as it was found.
type Library struct {
	Driver
	Path string
}

// Load finds the driver and initialises it, once. If the library is there but does not start,
// as when there is no GPU, it comes with the error.
var Load = sync.OnceValues(func() (*Library, error) {
	library, err := dynlib.Open(libraryName)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, fmt.Errorf("no CUDA driver: xrepl uses GPUs on Linux only, and this is %s", runtime.GOOS)
	}
	if err != nil {
		return nil, fmt.Errorf("no CUDA driver: %w; install NVIDIA's driver, or start the container with its GPUs", err)
	}
	d := new(loaded)
	if err := library.Bind(d.symbols()); err != nil {
		return nil, fmt.Errorf("the CUDA driver is too old: %w; install NVIDIA's driver 525 or later", err)
	}
	return &Library{bind(d), d.init.File()}, call(&d.init, 0)
})

func (d *loaded) symbols() map[string]*dynlib.Function {
	return map[string]*dynlib.Function{
		"cuInit":                       &d.init,
		"cuDriverGetVersion":           &d.version,
		"cuDeviceGetCount":             &d.count,
		"cuDeviceGetName":              &d.name,
		"cuDeviceGetUuid_v2":           &d.uuid,
		"cuDeviceTotalMem_v2":          &d.totalMemory,
		"cuDeviceGetAttribute":         &d.attribute,
		"cuDeviceCanAccessPeer":        &d.canAccessPeer,
		"cuDevicePrimaryCtxRetain":     &d.retainPrimary,
		"cuDevicePrimaryCtxRelease_v2": &d.releasePrimary,
		"cuCtxCreate_v2":               &d.newContext,
		"cuCtxDestroy_v2":              &d.destroyContext,
		"cuCtxSetCurrent":              &d.setCurrent,
		"cuCtxEnablePeerAccess":        &d.enablePeer,
		"cuCtxDisablePeerAccess":       &d.disablePeer,
		"cuMemGetInfo_v2":              &d.memoryInfo,
		"cuMemAlloc_v2":                &d.alloc,
		"cuMemFree_v2":                 &d.free,
		"cuMemHostAlloc":               &d.allocPinned,
		"cuMemFreeHost":                &d.freePinned,
		"cuMemcpyHtoDAsync_v2":         &d.upload,
		"cuMemcpyDtoHAsync_v2":         &d.download,
		"cuMemcpyDtoDAsync_v2":         &d.copy,
		"cuMemcpyPeerAsync":            &d.copyPeer,
		"cuMemsetD8Async":              &d.fill,
		"cuStreamCreateWithPriority":   &d.newStream,
		"cuStreamDestroy_v2":           &d.destroyStream,
		"cuStreamSynchronize":          &d.finishStream,
		"cuStreamWaitEvent":            &d.wait,
		"cuEventCreate":                &d.newEvent,
		"cuEventDestroy_v2":            &d.destroyEvent,
		"cuEventRecord":                &d.record,
		"cuEventSynchronize":           &d.finishEvent,
		"cuModuleLoadData":             &d.loadModule,
		"cuModuleUnload":               &d.unloadModule,
		"cuModuleGetFunction":          &d.kernel,
		"cuLaunchKernel":               &d.launch,
	}
}
