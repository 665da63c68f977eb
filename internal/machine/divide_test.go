package machine

import (
	"fmt"
	"strings"
	"testing"
)

func TestRanksDivideTheirMachinesGPUs(t *testing.T) {
	// A rank is its host and the GPUs that it sees, a letter each. Its share is the devices, its GPUs, and the ranks on one of them.
	for _, c := range []struct{ spec, ranks, want string }{
		{"auto", "a=WXYZ a=WXYZ", "gpu:2[0 1]1 gpu:2[2 3]1"},
		{"gpu", "a=XYZ a=XYZ b=VW", "gpu:1[0]1 gpu:2[1 2]1 gpu:2[0 1]1"},
		{"auto", "a=XY a=XY a=XY", "gpu:1[0]2 gpu:1[0]2 gpu:1[1]1"},
		{"auto", "a=X a=Y a=Y", "gpu:1[0]1 gpu:1[0]2 gpu:1[0]2"}, // as under Slurm, where each has a GPU 0
		{"auto", "a=XY a=YX", "gpu:1[0]1 gpu:1[0]1"},
		{"gpu:1", "a=WXYZ a=WXYZ", "gpu:1[0]1 gpu:1[2]1"},
		{"gpu:3", "a=XY a=XY", "gpu:3[0]1 gpu:3[1]1"},
		{"auto", "a=X b=", "gpu:1[0]1 cpu:1[]0"},
		{"auto", "a=X a=X a=", "gpu:1[0]2 gpu:1[0]2 cpu:1[]0"},
		{"cpu:2", "a=X", "cpu:2[]0"},
		{"gpu", "a=X b=", "b: none b: none"},
	} {
		var all []resources
		for rank := range strings.FieldsSeq(c.ranks) {
			host, gpus, _ := strings.Cut(rank, "=")
			all = append(all, resources{Host: host, GPUs: strings.Split(gpus, ""), Lack: "none"})
		}
		asked, _ := parse(c.spec)
		var got []string
		for rank := range all {
			if s, err := divide(asked, all, rank); err != nil {
				got = append(got, err.Error())
			} else {
				got = append(got, fmt.Sprintf("%v%v%d", s.request, s.gpus, s.gpuSharers))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.spec, c.ranks, got, c.want)
		}
	}
}

func TestRanksShareMemoryByHostAndCoresByTheirSet(t *testing.T) {
	all := []resources{{Host: "a", Cores: "0f"}, {Host: "a", Cores: "0f"}, {Host: "a", Cores: "f0"}, {Host: "b", Cores: "0f"}}
	for rank, want := range [][2]int{{3, 2}, {3, 2}, {3, 1}, {1, 1}} {
		if s, err := divide(request{kind: cpus}, all, rank); err != nil || [2]int{s.neighbours, s.coreSharers} != want {
			t.Errorf("rank %d: got %+v, %v", rank, s, err)
		}
	}
}
