package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/cuda"
	"github.com/xrepl-go/xrepl/internal/mpi/mpitest"
)

func needNCCL(t *testing.T) {
	_, err := cuda.GPUs()
	if err = cmp.Or(err, cuda.Discover().NCCL.Err); err != nil {
		t.Skipf("this needs a GPU and NCCL: %v", err)
	}
	t.Parallel()
}

func rankProgram(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", "ranks", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// subgroupsByNCCL is the end of what routes.xrepl prints.
const subgroupsByNCCL = `along AllReduce: NCCL's own False
along AllReduce: NCCL's own False
split [[2 0] [2] [2] [3 1] [3] [4] [2 0] [2] [2] [3 1] [3] [4]] AllGather: NCCL's own
split [[0 3] [0] [3] [1] [1] [1] [2] [2] [2] [0 3] [0] [3]] AllGather: NCCL's own
split [[3 0] [3] [3] [1] [1] [1] [2] [2] [2] [3 0] [3] [3]] AllGather: direct step 1 of 1
split [[3 2 1 0] [3] [6] [3 2 1 0] [3] [6] [3 2 1 0] [3] [6] [3 2 1 0] [3] [6]] AllGather: direct step 1 of 1
split [[0 2] [0] [2] [1 3] [1] [4] [0 2] [0] [2] [1 3] [1] [4]] AllGather: NCCL's own
`

func TestGPUsOfRanksExchangeByEachRoute(t *testing.T) {
	needNCCL(t)
	for name, c := range map[string]struct {
		ranks                         int
		devices, transport, route, by string
	}{
		"NCCL":           {4, "gpu:1", "", "NCCL", "NCCL's own"},
		"NCCL, shared":   {2, "gpu:2", "nccl", "NCCL", ""},
		"staged":         {4, "gpu:1", "staged-mpi", "staged MPI", "tree"},
		"staged, shared": {2, "gpu:2", "staged-mpi", "staged MPI", "tree"},
		"CUDA-aware":     {3, "gpu:1", "cuda-mpi", "CUDA-aware MPI", "tree"},
		"with a CPU":     {3, "auto", "", "staged MPI", "tree"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var hideLast []string
			if c.devices == "auto" {
				hideLast = []string{rankProgram(t, "third_without_gpu")}
			}
			cmd := prepare(t, "xrepl", "run", "--mpi="+strings.Join(append(mpitest.Launcher(t, c.ranks), hideLast...), " "), "--devices="+c.devices, rankProgram(t, "routes.xrepl"))
			cmd.Env = append(cmd.Env, "XREPL_TRANSPORT="+c.transport)
			got := finish(t, cmd)
			if c.transport == "cuda-mpi" && strings.Contains(got.stderr, "does not report that it is") {
				t.Skip(got.stderr)
			}
			if t.Log(got.stdout, got.stderr); got.status != 0 {
				t.Fatalf("the status is %d", got.status)
			}
			findInOrder(t, got.stdout, []string{"complex128 wrong: 0", "Reshard +" + c.route + "$", "^AllReduce: " + c.by})
			if c.by == "NCCL's own" && !strings.HasSuffix(got.stdout, subgroupsByNCCL) {
				t.Errorf("the output should end with\n%s", subgroupsByNCCL)
			}
		})
	}
}

// asMember returns a command that NCCL takes for a host of its own, so that members can share a GPU.
func asMember(t *testing.T, rank int, words ...string) *exec.Cmd {
	cmd := prepare(t, words[0], words[1:]...)
	cmd.Env = append(cmd.Env, "XREPL_DEVICES=gpu:1", fmt.Sprint("NCCL_HOSTID=member", rank), "NCCL_SOCKET_IFNAME=lo")
	return cmd
}

func TestACliqueHasACuPyProcess(t *testing.T) {
	needNCCL(t)
	python := os.Getenv("XREPL_TEST_PYTHON")
	if err := exec.CommandContext(t.Context(), python, "-c", "import cupy").Run(); err != nil {
		t.Skipf("this needs CuPy in the Python that XREPL_TEST_PYTHON names: %v", err)
	}
	folder, got := t.TempDir(), make([]outcome, 3)
	var members sync.WaitGroup
	for rank := range got {
		cmd := asMember(t, rank, "xrepl", "run", rankProgram(t, "member.xrepl"), fmt.Sprint(rank))
		if rank == 2 {
			cmd = asMember(t, rank, python, rankProgram(t, "member.py"))
		}
		cmd.Dir, cmd.Env = folder, append(cmd.Env, "XREPL_NCCL_TIMEOUT=30s")
		members.Go(func() { got[rank] = finish(t, cmd) })
	}
	members.Wait()
	for rank, want := range [][]string{{
		"[30 33 36] [0 1 2 10 11 12 20 21 22] 30 [20 21 22] [0 10 20]", "[30 33 36] <nil> [20 NaN 22]", "[20 NaN 22]",
		"rank 1 of 2 on device 0 [0 11 24] <nil> [2]", "[11 12 0 1 2] [2 3]", "AllReduce: ", "<nil> [0 1 2]",
	}, {
		"[30 33 36] [0 1 2 10 11 12 20 21 22] 33 [20 21 22] [1 11 21]", "[30 33 36] [20 21 22] [20 NaN 22]", "[0 1 2]",
		"rank 0 of 2 on device 0 [0 11 24] [10 11 0] [0 1]", "[10] [1 0]", "<nil> [10 11 12]",
	}, {
		"[30 33 36] [0 1 2 10 11 12 20 21 22] [36] [2 12 22]", "float32 3 [10 11 12]",
	}} {
		text := strings.NewReplacer("[ ", "[", ".0", "", ".", "", "nan", "NaN").Replace(strings.Join(strings.Fields(got[rank].stdout), " "))
		t.Logf("rank %d: %+v", rank, got[rank])
		for _, line := range want {
			if !strings.Contains(text, line) || got[rank].status != 0 {
				t.Errorf("rank %d lacks %q, or has failed", rank, line)
			}
		}
	}
}

func TestGPUsOfRanksCanJoinAClique(t *testing.T) {
	needNCCL(t)
	got := finish(t, prepare(t, "xrepl", "--mpi="+strings.Join(mpitest.Launcher(t, 2), " "), "--devices=gpu:1", "-e", `id, _ := collective.NewNCCLID()
sums := make([]string, 2)
fmt.Println(collective.Run(func(world *collective.Comm) {
	c, err := collective.Join(id, 2, 1-world.Rank(), world.Device())
	if err != nil {
		panic(err)
	}
	sums[c.Rank()] = fmt.Sprint(c.AllReduce(xp.Arange(4), "sum"), c.Close())
}), sums)`))
	findInOrder(t, got.stdout+got.stderr, []string{`^<nil> \[\[0 2 4 6\] <nil> \[0 2 4 6\] <nil>\]$`})
}

func TestAJoinThatCannotSucceedEndsAndTheGPUGoesOn(t *testing.T) {
	needNCCL(t)
	const lonely = `id, _ := collective.NewNCCLID()
os.WriteFile("joining", nil, 0o600); fmt.Println(collective.Join(id, 2, 0, 0))
`
	for name, c := range map[string]struct{ cells, patience, want string }{
		"a bad id":    {"fmt.Println(collective.Join(collective.CliqueID{1}, 2, 0, 0))\n", "", "taken as NCCL's: NCCL: "},
		"nobody else": {lonely, "3s", "have not all made this call within 3s"},
		"Ctrl-C":      {lonely, "", "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd := asMember(t, 0, "xrepl")
			cmd.Env = append(cmd.Env, "XREPL_NCCL_TIMEOUT="+c.patience)
			cmd.Stdin = strings.NewReader(c.cells + "fmt.Println(xp.Arange(5).Sum())\n")
			var output strings.Builder
			cmd.Stdout, cmd.Stderr = &output, &output
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			for waited := time.Duration(0); name == "Ctrl-C" && waited < deadline; waited += time.Second {
				_, err := os.Stat(filepath.Join(cmd.Dir, "joining"))
				if time.Sleep(time.Second); err == nil && cmd.Process.Signal(syscall.SIGINT) == nil {
					break
				}
			}
			t.Log(cmd.Wait(), output.String())
			if findInOrder(t, output.String(), []string{"(?i)" + c.want}); name != "Ctrl-C" {
				findInOrder(t, output.String(), []string{"^10$"})
			}
		})
	}
}
