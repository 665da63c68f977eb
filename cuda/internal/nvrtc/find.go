package nvrtc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// The major versions of NVRTC that xrepl works with, newest first.
var majors = []int{13, 12}

// Need is what a compiler's cubins must run on.
type Need struct {
	Driver        int // the driver's CUDA version, such as 13000; zero for any
	Architectures []int
}

// Find loads the first NVRTC that meets the need.
func Find(need Need) (*Compiler, error) {
	var refusals []error
	for _, path := range candidates() {
		c, err := load(path)
		if errors.Is(err, errAbsent) {
			continue
		}
		if err == nil {
			err = c.meets(need)
		}
		if err == nil {
			return c, nil
		}
		refusals = append(refusals, err)
	}
	if len(refusals) > 0 {
		return nil, fmt.Errorf("no usable NVRTC: %w; %s", refusals[0], need.remedy())
	}
	return nil, fmt.Errorf("no NVRTC: libnvrtc is not on the library path, under CUDA_HOME or /usr/local/cuda, "+
		"or in a conda or Python environment; %s", need.remedy())
}

func (c *Compiler) meets(need Need) error {
	if need.Driver != 0 && c.major > need.Driver/1000 {
		return fmt.Errorf("%s is version %s, but the driver runs only CUDA %d", c.Path, c.Version, need.Driver/1000)
	}
	for _, architecture := range need.Architectures {
		if c.target(architecture) == 0 {
			return fmt.Errorf("%s, version %s, cannot compile for sm_%d", c.Path, c.Version, architecture)
		}
	}
	return nil
}

func (n Need) remedy() string {
	const oldestOf13 = 75
	packages := "nvidia-cuda-nvrtc"
	if n.Driver != 0 && n.Driver < 12000 {
		return "install NVIDIA's driver 525 or later, and the CUDA toolkit"
	}
	if n.Driver/1000 == 12 || slices.ContainsFunc(n.Architectures, func(a int) bool { return a < oldestOf13 }) {
		packages += "-cu12"
	}
	return "run `pip install " + packages + "`, or install the CUDA toolkit and set CUDA_HOME"
}

// candidates lists names for the system's loader, then the files that exist in the usual folders.
func candidates() []string {
	var paths []string
	for _, folder := range append([]string{""}, folders()...) {
		for _, major := range majors {
			path := filepath.Join(folder, fmt.Sprintf("libnvrtc.so.%d", major))
			if _, err := os.Stat(path); folder == "" || err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func folders() []string {
	var found []string
	add := func(roots []string, patterns ...string) {
		for _, root := range slices.DeleteFunc(roots, func(root string) bool { return root == "" }) {
			for _, pattern := range patterns {
				matches, _ := filepath.Glob(filepath.Join(root, pattern)) // a root that is no pattern holds nothing
				found = append(found, matches...)
			}
		}
	}
	conda := os.Getenv("CONDA_PREFIX")
	add([]string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), "/usr/local/cuda", conda}, "lib64", "lib")

	pythons := []string{os.Getenv("VIRTUAL_ENV"), conda}
	if home, err := os.UserHomeDir(); err == nil {
		pythons = append(pythons, filepath.Join(home, ".local"))
	}
	for _, bin := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(bin) {
			pythons = append(pythons, filepath.Dir(bin))
		}
	}
	add(pythons, "lib/python3*/*-packages/nvidia/cu13/lib", "lib/python3*/*-packages/nvidia/cuda_nvrtc/lib")
	return found
}
