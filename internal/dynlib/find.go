package dynlib

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"
)

// newestCUDA and oldestCUDA are the major versions of CUDA that xrepl works with.
const newestCUDA, oldestCUDA = 13, 12

// NCCLVariable names the only NCCL to load.
const NCCLVariable = "XREPL_NCCL_LIBRARY"

// Component is one of the libraries of the CUDA toolkit.
type Component struct {
	Name    string // "cuBLAS"
	stem    string // of its file: "cublas" for libcublas.so.13
	pip     string // its folder among pip's packages for CUDA 12
	conda   string // its package on conda-forge
	behind  int    // by how much the number in its file's name is less than CUDA's major version
	own     int    // that number, if it does not follow CUDA's
	sibling string // the stem of a library that it needs, and may not find by itself
}

// The components that xrepl uses.
var (
	NVRTC  = Component{Name: "NVRTC", stem: "nvrtc", pip: "cuda_nvrtc", conda: "cuda-nvrtc"}
	CuBLAS = Component{Name: "cuBLAS", stem: "cublas", pip: "cublas", conda: "libcublas", sibling: "cublasLt"}
	CuFFT  = Component{Name: "cuFFT", stem: "cufft", pip: "cufft", conda: "libcufft", behind: 1, sibling: "nvJitLink"}
	NCCL   = Component{Name: "NCCL", stem: "nccl", pip: "nccl", conda: "nccl", own: 2}
)

// Load loads the first copy of c that has all the functions and suits a driver of a version such as
// 13000, or zero for any. It fills in the functions as Bind does. The error says what to install.
func (c Component) Load(driver int, functions map[string]*Function) error {
	var refusal error
	for _, path := range c.Candidates(driver) {
		library, err := c.open(path)
		if err != nil && !filepath.IsAbs(path) && path != os.Getenv(NCCLVariable) {
			continue
		}
		if err == nil {
			err = library.Bind(functions)
		}
		if err == nil {
			return nil
		}
		if refusal == nil {
			refusal = fmt.Errorf("%s: %w", path, err)
		}
	}
	if refusal != nil {
		return fmt.Errorf("no usable %s: %w; %s", c.Name, refusal, c.Remedy(newest(driver)))
	}
	return fmt.Errorf("%w; %s", c.Absent(), c.Remedy(newest(driver)))
}

// Absent says where c was looked for in vain.
func (c Component) Absent() error {
	return fmt.Errorf("no %s: lib%s is not on the library path, in a CUDA toolkit, or in a conda or Python environment", c.Name, c.stem)
}

// Remedy says how to install c for a major version of CUDA.
func (c Component) Remedy(major int) string {
	pip, otherwise := "nvidia-"+strings.ReplaceAll(c.pip, "_", "-"), "install the CUDA toolkit and set CUDA_HOME"
	if major <= oldestCUDA || c == NCCL { // the others lost their suffix with CUDA 13
		pip += fmt.Sprint("-cu", max(major, oldestCUDA))
	}
	if c == NCCL {
		otherwise = "set " + NCCLVariable + " to the path of one"
	}
	return fmt.Sprintf("run `pip install %s` or `conda install -c conda-forge %s cuda-version=%d`; or %s", pip, c.conda, max(major, oldestCUDA), otherwise)
}

// Describe loads cuBLAS or cuFFT as Load would, and returns its path and its own version, such as "12.9".
func (c Component) Describe(driver int) (path, version string, err error) {
	var property Function
	if err := c.Load(driver, map[string]*Function{c.stem + "GetProperty": &property}); err != nil {
		return "", "", err
	}
	var numbers [2]int32 // by libraryPropertyType: major, then minor
	for i := range numbers {
		property.Call(uintptr(i), uintptr(unsafe.Pointer(&numbers[i])))
	}
	return property.File(), fmt.Sprintf("%d.%d", numbers[0], numbers[1]), nil
}

// open loads a file of c, after the sibling of the same installation. Where that has none, the system's loader
// finds one or fails.
func (c Component) open(path string) (Library, error) {
	for major := newestCUDA; major >= oldestCUDA; major-- {
		if filepath.IsAbs(path) && c.sibling != "" && filepath.Base(path) == c.file(major) {
			file := fmt.Sprintf("lib%s.so.%d", c.sibling, major)
			if _, err := Open(filepath.Join(path, "..", file)); err != nil { // pip gives each package of CUDA 12 its own folder
				_, _ = Open(filepath.Join(path, "../../..", strings.ToLower(c.sibling), "lib", file))
			}
		}
	}
	return Open(path)
}

// Candidates lists names for the system's loader, then the files that exist in the usual folders.
// It leaves out the versions that are too new for the driver.
func (c Component) Candidates(driver int) []string {
	var paths []string
	folders := slices.Concat([]string{""}, toolkitFolders(), c.pipFolders())
	if c == NCCL { // its versions do not work together, so take the one that CuPy and PyTorch would
		if path := os.Getenv(NCCLVariable); path != "" {
			return []string{path}
		}
		folders = slices.Concat(c.pipFolders(), []string{""}, toolkitFolders())
	}
	for _, folder := range folders {
		for major := newest(driver); major >= oldestCUDA; major-- {
			path := filepath.Join(folder, c.file(major))
			if _, err := os.Stat(path); folder == "" || err == nil {
				paths = append(paths, path)
			}
		}
	}
	return distinct(paths)
}

// distinct keeps the first of equal paths.
func distinct(paths []string) (kept []string) {
	for _, path := range paths {
		if !slices.Contains(kept, path) {
			kept = append(kept, path)
		}
	}
	return kept
}

func newest(driver int) int {
	if driver == 0 {
		return newestCUDA
	}
	return min(driver/1000, newestCUDA)
}

func (c Component) file(major int) string {
	return fmt.Sprintf("lib%s.so.%d", c.stem, cmp.Or(c.own, major-c.behind))
}
