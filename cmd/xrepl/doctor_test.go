package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/cuda"
	"github.com/xrepl-go/xrepl/internal/device"
)

func TestDoctorSaysWhereThingsAreAndWhatToInstall(t *testing.T) {
	var out strings.Builder
	reportCUDA(&out, cuda.Report{
		Driver: cuda.Library{Path: "/lib/libcuda.so.1", Version: "13.0"},
		GPUs:   []cuda.GPU{{Name: "H100", Architecture: "sm_90", Memory: 80 << 30, Peers: []int{1}}, {Name: "T4"}},
		NVRTC:  cuda.Library{Err: errors.New("no NVRTC; install cuda-nvrtc")},
	})
	findInOrder(t, out.String(), []string{
		"CUDA 13.0, at /lib/libcuda.so.1", `GPU 0 +H100, sm_90, 80 GiB, peer access to the GPUs \[1\]`, "T4.*no peer access",
		"NVRTC +no NVRTC\n +install cuda-nvrtc",
	})
}

// paired is a device that has a direct link only to its neighbour: 0 with 1, and 2 with 3.
type paired struct {
	device.Device
	id int
}

func (p paired) Info() device.Info { return device.Info{ID: p.id, Name: fmt.Sprint("gpu:", p.id)} }

func (p paired) RouteFrom(peer int) device.Route {
	if peer/2 == p.id/2 {
		return device.Direct
	}
	return device.Relay
}

func TestDoctorListsLinksThatDiffer(t *testing.T) {
	var out strings.Builder
	reportLinks(&out, []device.Device{paired{id: 0}, paired{id: 1}, paired{id: 2}})
	findInOrder(t, out.String(), []string{"gpu:0 from gpu:1 +direct", "gpu:0 from gpu:2 +through host", "gpu:2 from gpu:0, gpu:1 +through host"})
}
