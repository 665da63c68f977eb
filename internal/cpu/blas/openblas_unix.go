//go:build linux || darwin

package blas

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Find returns the first OpenBLAS that loads, or else gonum.
var Find = sync.OnceValue(func() *Library { return first(candidates()) })

// candidates lists the library of an active conda environment, and then the system's.
func candidates() []string {
	paths := []string{"libopenblas.so.0"}
	if runtime.GOOS == "darwin" {
		paths = []string{"libopenblas.0.dylib", "/opt/homebrew/opt/openblas/lib/libopenblas.0.dylib", "/usr/local/opt/openblas/lib/libopenblas.0.dylib"}
	}
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		return append([]string{filepath.Join(conda, "lib", paths[0])}, paths...)
	}
	return paths
}

func first(paths []string) *Library {
	for _, path := range paths {
		if l, ok := load(path); ok {
			return l
		}
	}
	return new(Library)
}

func load(path string) (*Library, bool) {
	handle, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return nil, false
	}
	l := &Library{Path: path}
	var describe uintptr
	for name, address := range map[string]*uintptr{
		"sgemm_": &l.gemm[kernel.Float32], "dgemm_": &l.gemm[kernel.Float64],
		"cgemm_": &l.gemm[kernel.Complex64], "zgemm_": &l.gemm[kernel.Complex128],
		"openblas_get_config": &describe,
	} {
		if *address, err = purego.Dlsym(handle, name); err != nil {
			return nil, false
		}
	}
	var config func() string
	purego.RegisterFunc(&config, describe)
	words := strings.Fields(config())
	l.Version = strings.Join(words[:min(2, len(words))], " ")
	return l, true
}

// call is the arguments of the one call that runs at a time: each uses all cores, and some builds of
// OpenBLAS are not safe for threads. Fortran takes them by address. On little-endian machines an int64
// serves builds with either width of integer.
var call struct {
	sync.Mutex
	transA, transB         byte
	m, n, k, lda, ldb, ldc int64
	alpha, beta            [2]uint64
}

// byOpenBLAS computes the transpose of C from those of B and A, since Fortran's matrices are column-major.
func (p product) byOpenBLAS(gemm uintptr) {
	letter := func(transposed bool) byte {
		if transposed {
			return 'T'
		}
		return 'N'
	}
	call.Lock()
	defer call.Unlock()
	call.transA, call.transB = letter(p.A.Transposed), letter(p.B.Transposed)
	call.m, call.n, call.k = int64(p.M), int64(p.N), int64(p.K)
	call.lda, call.ldb, call.ldc = int64(p.A.Lead), int64(p.B.Lead), int64(p.C.Lead)
	call.alpha, call.beta = kernel.Int(1).Cast(p.Type).Bits, kernel.Boolean(p.Add).Cast(p.Type).Bits
	purego.SyscallN(gemm, uintptr(unsafe.Pointer(&call.transB)), uintptr(unsafe.Pointer(&call.transA)),
		uintptr(unsafe.Pointer(&call.n)), uintptr(unsafe.Pointer(&call.m)), uintptr(unsafe.Pointer(&call.k)),
		uintptr(unsafe.Pointer(&call.alpha)),
		uintptr(unsafe.Pointer(&p.b[0])), uintptr(unsafe.Pointer(&call.ldb)),
		uintptr(unsafe.Pointer(&p.a[0])), uintptr(unsafe.Pointer(&call.lda)),
		uintptr(unsafe.Pointer(&call.beta)),
		uintptr(unsafe.Pointer(&p.c[0])), uintptr(unsafe.Pointer(&call.ldc)))
}
