package cublas

import (
	"fmt"
	"unsafe"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/dynlib"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The constants of cublas_api.h.
const (
	compute32F = 68 // CUBLAS_COMPUTE_32F, which never rounds its inputs to TF32
	compute64F = 70
	// fullReductions is CUBLAS_DEFAULT_MATH | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION.
	fullReductions   = 16
	defaultAlgorithm = ^uintptr(0) // CUBLAS_GEMM_DEFAULT, which is -1
)

// dataTypes are the values of cudaDataType.
var dataTypes = [kernel.NumDTypes]uintptr{
	kernel.Float32: 0, kernel.Float64: 1, kernel.Float16: 2, kernel.Complex64: 4, kernel.Complex128: 5, kernel.BFloat16: 14,
}

var meanings = map[int]string{
	1: "it could not start", 3: "out of GPU memory", 7: "invalid value", 8: "this GPU lacks a feature",
	13: "the kernel failed", 14: "internal error", 15: "not supported",
}

// Library is a loaded cuBLAS.
type Library struct {
	create, destroy, setStream, setMathMode, gemm, gemmBatch dynlib.Function
}

// Load finds a cuBLAS for a driver of a version such as 13000, or zero for any.
func Load(driver int) (*Library, error) {
	l := new(Library)
	if err := dynlib.CuBLAS.Load(driver, map[string]*dynlib.Function{
		"cublasCreate_v2": &l.create, "cublasDestroy_v2": &l.destroy,
		"cublasSetStream_v2": &l.setStream, "cublasSetMathMode": &l.setMathMode,
		"cublasGemmEx_64": &l.gemm, "cublasGemmStridedBatchedEx_64": &l.gemmBatch,
	}); err != nil {
		return nil, err
	}
	return l, nil
}

// Handle queues products on one stream. It is for one goroutine at a time.
type Handle struct {
	library     *Library
	handle      uintptr
	alpha, beta [2]uint64
}

// NewHandle returns a handle for a stream of the current context.
func (l *Library) NewHandle(stream driver.Stream) (*Handle, error) {
	h := &Handle{library: l}
	if err := call(&l.create, uintptr(unsafe.Pointer(&h.handle))); err != nil {
		return nil, err
	}
	err := call(&l.setStream, h.handle, uintptr(stream))
	if err == nil {
		err = call(&l.setMathMode, h.handle, fullReductions)
	}
	if err != nil {
		_ = h.Destroy() // the first error says more
		return nil, err
	}
	return h, nil
}

// Destroy releases the handle and its workspace.
func (h *Handle) Destroy() error { return call(&h.library.destroy, h.handle) }

// Multiply queues g, whose first matrices begin at a, b and c. It computes the transpose of C from those
// of B and A, since cuBLAS's matrices are column-major.
func (h *Handle) Multiply(g device.Gemm, a, b, c driver.Address) error {
	scale, compute := kernel.Promote(g.Type, kernel.Float32), uintptr(compute32F)
	if scale.Component() == kernel.Float64 {
		compute = compute64F
	}
	h.alpha, h.beta = kernel.Int(1).Cast(scale).Bits, kernel.Boolean(g.Add).Cast(scale).Bits
	in, out := dataTypes[g.Type], dataTypes[g.OutType]
	if g.Batch == 1 {
		return call(&h.library.gemm, h.handle, operation(g.B), operation(g.A), uintptr(g.N), uintptr(g.M), uintptr(g.K),
			uintptr(unsafe.Pointer(&h.alpha)),
			uintptr(b), in, uintptr(g.B.Lead),
			uintptr(a), in, uintptr(g.A.Lead),
			uintptr(unsafe.Pointer(&h.beta)),
			uintptr(c), out, uintptr(g.C.Lead),
			compute, defaultAlgorithm)
	}
	return call(&h.library.gemmBatch, h.handle, operation(g.B), operation(g.A), uintptr(g.N), uintptr(g.M), uintptr(g.K),
		uintptr(unsafe.Pointer(&h.alpha)),
		uintptr(b), in, uintptr(g.B.Lead), uintptr(g.B.Stride),
		uintptr(a), in, uintptr(g.A.Lead), uintptr(g.A.Stride),
		uintptr(unsafe.Pointer(&h.beta)),
		uintptr(c), out, uintptr(g.C.Lead), uintptr(g.C.Stride),
		uintptr(g.Batch), compute, defaultAlgorithm)
}

// operation returns CUBLAS_OP_N or CUBLAS_OP_T.
func operation(m device.Matrix) uintptr {
	if m.Transposed {
		return 1
	}
	return 0
}

//go:uintptrescapes
func call(f *dynlib.Function, args ...uintptr) error {
	status := f.Call(args...)
	if status == 0 {
		return nil
	}
	if meaning, ok := meanings[status]; ok {
		return fmt.Errorf("%s: %s (cuBLAS status %d)", f.Name, meaning, status)
	}
	return fmt.Errorf("%s: cuBLAS status %d", f.Name, status)
}
