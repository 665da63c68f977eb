package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
)

// machine is a driver with that many GPUs, each of which reaches the next.
type machine struct {
	driver.Driver
	gpus int
}

func (m machine) Count() (int, error) { return m.gpus, nil }

func (machine) Describe(gpu int) (driver.GPU, error) {
	return driver.GPU{Name: "T4", UUID: [16]byte{0: 0xab, 15: byte(gpu)}, Architecture: 75}, nil
}

func (machine) CanAccessPeer(gpu, peer int) (bool, error) { return peer == gpu+1, nil }

func TestASurveySaysWhatIsMissing(t *testing.T) {
	empty := &driver.Library{Driver: machine{}, Path: "/lib/libcuda.so.1"}
	for _, c := range []struct {
		found       hardware
		driver, gpu string
	}{
		{survey(nil, errors.New("no CUDA driver")), "no CUDA driver", "<nil>"},
		{survey(empty, driver.ErrStub), "/lib/libcuda.so.1 does not start: the library is the toolkit's stub", "<nil>"},
		{survey(empty, driver.ErrNoDevice), "<nil>", "CUDA_VISIBLE_DEVICES"},
		{survey(empty, nil), "<nil>", "no GPU"},
	} {
		if h := c.found; !strings.Contains(fmt.Sprint(h.driverErr), c.driver) || !strings.Contains(fmt.Sprint(h.gpuErr), c.gpu) {
			t.Errorf("got %v and %v, want %s and %s", h.driverErr, h.gpuErr, c.driver, c.gpu)
		}
	}
}

func TestGPUsAreDescribedAsNvidiaSmiDoes(t *testing.T) {
	got := survey(&driver.Library{Driver: machine{gpus: 3}}, nil).describe(1)
	if got.UUID != "GPU-ab000000-0000-0000-0000-000000000001" || got.Architecture != "sm_75" || !slices.Equal(got.Peers, []int{2}) {
		t.Errorf("got %+v", got)
	}
}

func TestDiscoverGPUsAndOpenAgree(t *testing.T) {
	r := Discover()
	gpus, errGPUs := GPUs()
	devices, errOpen := Open(device.Request{})
	for _, d := range devices {
		errOpen = errors.Join(errOpen, d.Close())
	}
	if missing := cmp.Or(r.Driver.Err, r.GPUErr, r.NVRTC.Err); missing != nil {
		if !errors.Is(errGPUs, missing) || !errors.Is(errOpen, missing) {
			t.Errorf("Discover says %q, GPUs %q and Open %q", missing, errGPUs, errOpen)
		}
	} else if err := errors.Join(errGPUs, errOpen); err != nil || len(gpus) != len(r.GPUs) || len(devices) != len(gpus) {
		t.Errorf("%d GPUs, %d usable and %d devices, with error %v", len(r.GPUs), len(gpus), len(devices), err)
	}
}
