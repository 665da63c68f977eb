package cpu

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestCgroupLimit(t *testing.T) {
	for _, c := range []struct {
		name  string
		files map[string]string
		want  int64
	}{
		{"no cgroups", nil, math.MaxInt64},
		{"no limit", map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"}, math.MaxInt64},
		{"version 2, limited by a parent", map[string]string{
			"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/memory.max": "4096\n", "sys/fs/cgroup/job/step/memory.max": "8192\n",
		}, 4096},
		{"version 1, in a container that sees only its own group", map[string]string{
			"proc/self/cgroup": "5:cpu:/other\n4:cpuset,memory:/docker/1\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "1024\n",
		}, 1024},
	} {
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root); got != c.want {
			t.Errorf("%s: the limit is %d, want %d", c.name, got, c.want)
		}
	}
}
