package dynlib

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
	behind  int    // by how much the number in its file's name is less than CUDA's major version
	own     int    // that number, if it does not follow CUDA's
	sibling string // the stem of a library that it needs, and may not find by itself
}

// The components that xrepl uses.
var (
	NVRTC  = Component{Name: "NVRTC", stem: "nvrtc", pip: "cuda_nvrtc"}
	CuBLAS = Component{Name: "cuBLAS", stem: "cublas", pip: "cublas", sibling: "cublasLt"}
	CuFFT  = Component{Name: "cuFFT", stem: "cufft", pip: "cufft", behind: 1, sibling: "nvJitLink"}
	NCCL   = Component{Name: "NCCL", stem: "nccl", pip: "nccl", own: 2}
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
	remedy := "run `pip install nvidia-" + c.stem
	if newest(driver) == oldestCUDA || c.own != 0 {
		remedy += fmt.Sprint("-cu", newest(driver))
	}
	if c.own != 0 {
		remedy += "`, or set " + NCCLVariable + " to the path of one"
	} else {
		remedy += "`, or install the CUDA toolkit and set CUDA_HOME"
	}
	if refusal != nil {
		return fmt.Errorf("no usable %s: %w; %s", c.Name, refusal, remedy)
	}
	return fmt.Errorf("no %s: lib%s is not on the library path, under CUDA_HOME or /usr/local/cuda, "+
		"or in a conda or Python environment; %s", c.Name, c.stem, remedy)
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

func (c Component) open(path string) (Library, error) {
	if filepath.IsAbs(path) && c.sibling != "" {
		for major := newestCUDA; major >= oldestCUDA; major-- {
			if filepath.Base(path) == c.file(major) {
				// Where the sibling lies elsewhere, the system's loader finds it, or fails below.
				_, _ = Open(filepath.Join(filepath.Dir(path), fmt.Sprintf("lib%s.so.%d", c.sibling, major)))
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
	return slices.Compact(paths)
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

func toolkitFolders() []string {
	return glob([]string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), "/usr/local/cuda", os.Getenv("CONDA_PREFIX")}, "lib64", "lib")
}

func (c Component) pipFolders() []string {
	pythons := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")}
	if home, err := os.UserHomeDir(); err == nil {
		pythons = append(pythons, filepath.Join(home, ".local"))
	}
	for _, bin := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(bin) {
			pythons = append(pythons, filepath.Dir(bin))
		}
	}
	return glob(pythons, "lib/python3*/*-packages/nvidia/cu13/lib", "lib/python3*/*-packages/nvidia/"+c.pip+"/lib")
}

func glob(roots []string, patterns ...string) (found []string) {
	for _, root := range slices.DeleteFunc(roots, func(root string) bool { return root == "" }) {
		for _, pattern := range patterns {
			matches, _ := filepath.Glob(filepath.Join(root, pattern)) // a root that is no pattern holds nothing
			found = append(found, matches...)
		}
	}
	return found
}
