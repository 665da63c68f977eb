package dynlib

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// install makes empty files in a toolkit and in environments, and returns their common folder.
func install(t *testing.T, files ...string) string {
	root := t.TempDir()
	t.Setenv("CUDA_HOME", filepath.Join(root, "toolkit"))
	t.Setenv("CONDA_PREFIX", filepath.Join(root, "conda"))
	t.Setenv("VIRTUAL_ENV", filepath.Join(root, "venv"))
	t.Setenv("PATH", filepath.Join(root, "python", "bin"))
	for _, file := range files {
		path := filepath.Join(root, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func under(root string, paths []string) (files []string) {
	for _, path := range paths {
		if file, ok := strings.CutPrefix(path, root+string(filepath.Separator)); ok {
			files = append(files, filepath.ToSlash(file))
		}
	}
	return files
}

func TestToolkitsComeBeforePythonPackages(t *testing.T) {
	want := []string{
		"toolkit/lib64/libnvrtc.so.13", "toolkit/lib64/libnvrtc.so.12", "conda/lib/libnvrtc.so.12",
		"venv/lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
		"python/lib/python3.9/dist-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
	}
	root := install(t, want...)
	if got := under(root, NVRTC.Candidates(0)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNCCLIsTheOneThatPythonWouldLoad(t *testing.T) {
	pip := "venv/lib/python3.12/site-packages/nvidia/nccl/lib/libnccl.so.2"
	root := install(t, "conda/lib/libnccl.so.2", pip)
	t.Setenv(NCCLVariable, "")
	if got := NCCL.Candidates(0); got[0] != filepath.Join(root, pip) || !slices.Contains(got, "libnccl.so.2") {
		t.Errorf("got %q", got)
	}
	t.Setenv(NCCLVariable, "nowhere.so")
	if err := NCCL.Load(12080, nil); err == nil || !strings.Contains(err.Error(), "nowhere.so") || !strings.Contains(err.Error(), "nvidia-nccl-cu12") {
		t.Errorf("got %v", err)
	}
}

func TestALibraryIsNoNewerThanTheDriver(t *testing.T) {
	of13, of12 := "conda/lib/libcufft.so.12", "conda/lib/libcufft.so.11"
	root := install(t, of13, of12)
	for driver, want := range map[int][]string{12080: {of12}, 13000: {of13, of12}, 14000: {of13, of12}} {
		if got := under(root, CuFFT.Candidates(driver)); !slices.Equal(got, want) {
			t.Errorf("driver %d: got %q, want %q", driver, got, want)
		}
	}
}

func TestAMissingOrBrokenLibrarySaysWhatToInstall(t *testing.T) {
	install(t, "conda/lib/libbroken.so.12")
	for stem, want := range map[string]string{"absent": "no It: libabsent is not", "broken": "no usable It: "} {
		got := fmt.Sprint(Component{Name: "It", stem: stem, pip: stem}.Load(12040, nil))
		if !strings.HasPrefix(got, want) || !strings.Contains(got, "pip install nvidia-"+stem+"-cu12`") {
			t.Errorf("got %q", got)
		}
	}
}

func TestEachWayToInstallIsFound(t *testing.T) {
	const of12, of13 = "/nvidia/cuda_nvrtc/lib/libnvrtc.so.12", "/nvidia/cu13/lib/libnvrtc.so.13"
	for _, c := range []struct{ variable, value, file string }{
		{"CUDA_PATH", "cuda [old]", "cuda [old]/lib64/libnvrtc.so.12"},
		{"CUDA_HOME", "cuda", "cuda/targets/sbsa-linux/lib/libnvrtc.so.13"},
		{"PATH", "cuda-12.9/bin/", "cuda-12.9/lib64/libnvrtc.so.12"},
		{"PATH", "miniforge/bin", "miniforge/lib/libnvrtc.so.13"},
		{"CONDA_PREFIX", "env", "env/lib/python3.13/site-packages" + of13},
		{"VIRTUAL_ENV", "fedora", "fedora/lib64/python3.13/site-packages" + of12},
		{"HOME", "home", "home/.local/lib/python3.12/site-packages" + of12},
		{"PYTHONUSERBASE", "base", "base/lib/python3.12/site-packages" + of13},
		{"PYTHONPATH", "target", "target" + of13},
	} {
		t.Run(c.file, func(t *testing.T) {
			root := install(t, c.file)
			t.Setenv("PYTHONUSERBASE", "")
			t.Setenv(c.variable, root+"/"+c.value)
			if got := under(root, NVRTC.Candidates(0)); !slices.Equal(got, []string{c.file}) {
				t.Errorf("with %s=%s: got %q", c.variable, c.value, got)
			}
		})
	}
}

func TestRemediesNameThePackagesForTheDriver(t *testing.T) {
	for want, got := range map[string]string{
		"`pip install nvidia-cuda-nvrtc` or `conda install -c conda-forge cuda-nvrtc cuda-version=13`": NVRTC.Remedy(13),
		"`pip install nvidia-cufft-cu12` or `conda install -c conda-forge libcufft cuda-version=12`":   CuFFT.Remedy(12),
		"`pip install nvidia-nccl-cu13` or `conda install -c conda-forge nccl cuda-version=13`":        NCCL.Remedy(13),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
