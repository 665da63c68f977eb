package nvrtc

import (
	"fmt"
	"strings"
	"testing"
)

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
