package nvrtc

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/dynlib"
)

// options go to every compilation. Without fused multiply-adds, fusing ops changes no bit.
var options = []string{"--fmad=false", "--std=c++17", "--disable-warnings"}

var errAbsent = errors.New("no such library")

// Compiler is a loaded NVRTC. It is safe for several goroutines.
type Compiler struct {
	Path, Version string

	major, minor  int
	architectures []int32

	create, compile, destroy, logSize, log, cubinSize, cubin dynlib.Function
}

func load(path string) (*Compiler, error) {
	library, err := dynlib.Open(path)
	if err != nil && !filepath.IsAbs(path) {
		return nil, errAbsent
	}
	if err != nil {
		return nil, err
	}
	c := new(Compiler)
	var version, count, architectures dynlib.Function
	if err := library.Bind(map[string]*dynlib.Function{
		"nvrtcVersion": &version, "nvrtcGetNumSupportedArchs": &count, "nvrtcGetSupportedArchs": &architectures,
		"nvrtcCreateProgram": &c.create, "nvrtcCompileProgram": &c.compile, "nvrtcDestroyProgram": &c.destroy,
		"nvrtcGetProgramLogSize": &c.logSize, "nvrtcGetProgramLog": &c.log,
		"nvrtcGetCUBINSize": &c.cubinSize, "nvrtcGetCUBIN": &c.cubin,
	}); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var major, minor, n int32 // these calls fail only for nil pointers
	version.Call(uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor)))
	count.Call(uintptr(unsafe.Pointer(&n)))
	c.architectures = make([]int32, n)
	architectures.Call(uintptr(unsafe.Pointer(unsafe.SliceData(c.architectures))))
	c.Path, c.Version, c.major, c.minor = version.File(), fmt.Sprintf("%d.%d", major, minor), int(major), int(minor)
	return c, c.loadBuiltins()
}

// loadBuiltins loads what NVRTC would look for by name, and only when it first compiles.
func (c *Compiler) loadBuiltins() error {
	name := "libnvrtc-builtins.so." + c.Version
	if _, err := dynlib.Open(filepath.Join(filepath.Dir(c.Path), name)); err == nil {
		return nil
	}
	if _, err := dynlib.Open(name); err != nil {
		return fmt.Errorf("%s needs %w", c.Path, err)
	}
	return nil
}

// target returns the newest architecture whose cubins run on the given one, or zero.
func (c *Compiler) target(architecture int) int {
	best := 0
	for _, a := range c.architectures {
		if int(a) <= architecture && int(a)/10 == architecture/10 {
			best = max(best, int(a))
		}
	}
	return best
}

// Compile returns the cubin of a source for an architecture, such as 90.
func (c *Compiler) Compile(source string, architecture int) ([]byte, error) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	text := func(s string) *byte {
		first := &[]byte(s + "\x00")[0]
		pinner.Pin(first)
		return first
	}
	var program uintptr
	if code := c.create.Call(uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(text(source))),
		uintptr(unsafe.Pointer(text("kernel.cu"))), 0, 0, 0); code != 0 {
		return nil, fmt.Errorf("%s: NVRTC error %d", c.create.Name, code)
	}
	defer func() { c.destroy.Call(uintptr(unsafe.Pointer(&program))) }()

	args := []*byte{text(fmt.Sprintf("--gpu-architecture=sm_%d", c.target(architecture)))}
	for _, option := range options {
		args = append(args, text(option))
	}
	if c.major*100+c.minor >= 1204 { // it declares no textures and no runtime API, which saves a fifth of a small kernel's time
		args = append(args, text("--minimal"))
	}
	if code := c.compile.Call(program, uintptr(len(args)), uintptr(unsafe.Pointer(&args[0]))); code != 0 {
		log, _ := fetch(program, &c.logSize, &c.log) // the code is worth reporting without it
		return nil, fmt.Errorf("NVRTC %s failed with error %d: %s", c.Version, code, strings.TrimSpace(dynlib.String(log)))
	}
	return fetch(program, &c.cubinSize, &c.cubin)
}

func fetch(program uintptr, size, content *dynlib.Function) ([]byte, error) {
	var bytes uintptr
	if code := size.Call(program, uintptr(unsafe.Pointer(&bytes))); code != 0 || bytes == 0 {
		return nil, fmt.Errorf("%s: NVRTC error %d, and %d bytes", size.Name, code, bytes)
	}
	data := make([]byte, bytes)
	if code := content.Call(program, uintptr(unsafe.Pointer(&data[0]))); code != 0 {
		return nil, fmt.Errorf("%s: NVRTC error %d", content.Name, code)
	}
	return data, nil
}
