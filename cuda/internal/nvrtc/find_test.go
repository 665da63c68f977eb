package nvrtc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestToolkitsComeBeforePythonPackages(t *testing.T) {
	root := t.TempDir()
	t.Setenv("CUDA_HOME", filepath.Join(root, "toolkit"))
	t.Setenv("CONDA_PREFIX", filepath.Join(root, "conda"))
	t.Setenv("VIRTUAL_ENV", filepath.Join(root, "venv"))
	t.Setenv("PATH", filepath.Join(root, "python", "bin"))
	want := []string{
		"toolkit/lib64/libnvrtc.so.13", "toolkit/lib64/libnvrtc.so.12", "conda/lib/libnvrtc.so.12",
		"venv/lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
		"python/lib/python3.9/dist-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
	}
	for i := range want {
		want[i] = filepath.Join(root, want[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(want[i]), 0o700), os.WriteFile(want[i], nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	got := slices.DeleteFunc(candidates(), func(path string) bool { return !strings.HasPrefix(path, root) })
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACompilerMustSuitTheDriverAndEveryGPU(t *testing.T) {
	c := &Compiler{Path: "lib", Version: "13.0", major: 13, architectures: []int32{75, 80, 86, 90}}
	for _, test := range []struct {
		need          Need
		refusal, cure string
	}{
		{Need{13000, []int{90, 89}}, "<nil>", "nvidia-cuda-nvrtc`"},
		{Need{12080, []int{90}}, "the driver runs only CUDA 12", "nvidia-cuda-nvrtc-cu12"},
		{Need{13000, []int{90, 70}}, "cannot compile for sm_70", "nvidia-cuda-nvrtc-cu12"},
		{Need{11080, []int{80}}, "the driver runs only CUDA 11", "driver 525"},
	} {
		if err := c.meets(test.need); !strings.Contains(fmt.Sprint(err), test.refusal) || !strings.Contains(test.need.remedy(), test.cure) {
			t.Errorf("%v: got %v, and %s", test.need, err, test.need.remedy())
		}
	}
	if got := c.target(89); got != 86 {
		t.Errorf("sm_89 gets cubins for sm_%d, want sm_86", got)
	}
}

func TestAnErrorInTheSourceComesWithTheLog(t *testing.T) {
	c, err := Find(Need{})
	if err != nil {
		t.Skip(err)
	}
	if _, err := c.Compile("__global__ void f() { missing(); }", 80); err == nil || !strings.Contains(err.Error(), `"missing" is undefined`) {
		t.Errorf("got %v", err)
	}
}
