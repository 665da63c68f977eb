package main

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/mpi/mpitest"
)

// mpiFlag starts so many ranks, with more words for the launcher.
func mpiFlag(t *testing.T, ranks int, more ...string) string {
	return "--mpi=" + strings.Join(append(mpitest.Launcher(t, ranks), more...), " ")
}

// asBatch returns a command in which the launcher starts xrepl.
func asBatch(t *testing.T, ranks int, args ...string) *exec.Cmd {
	words := append(append(mpitest.Launcher(t, ranks), "xrepl"), args...)
	return prepare(t, words[0], words[1:]...)
}

func TestMPIServesDevicesByRank(t *testing.T) {
	cmd := prepare(t, "xrepl", mpiFlag(t, 2), "--devices=cpu:2", "--device-memory=1MiB")
	cmd.Stdin = strings.NewReader(`%devices
fmt.Println(xp.Configure("cpu:101"), xp.NumDevices())
xp.Configure("cpu")
for _, d := range xp.Devices() { fmt.Println(d.Name, d.Node, d.Memory) }
xp.Zeros(1 << 20).Add(1).Sum().Float(); xp.Arange(1 << 20).Sort()
a := xp.Arange(20)
a[1:].Sub(a[:-1]).Sum().Int()
`)
	got := finish(t, cmd)
	host, _ := os.Hostname()
	findInOrder(t, got.stdout, []string{
		`device +rank +host +memory`, `cpu:1 +0 +` + host + ` +1 MiB`, `cpu:2 +1 +` + host, `can serve 100 devices.* 4$`,
		"cpu:0 0 1048576\ncpu:1 1 1048576\n", "ranks 0-1 on " + host, `: 19$`,
	})
	findInOrder(t, got.stderr, []string{`In\[5\]:1: .*cpu:0`})
}

func TestMPIRunsASampleOfTheCoreCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/cases/core/*.*")
	for i := 0; i < len(paths); i += 1 + len(paths)/6 {
		c := readCase(t, paths[i])
		counts := c.deviceCounts()
		ranks, _ := strconv.Atoi(counts[len(counts)/2])
		t.Run(filepath.Base(c.path), func(t *testing.T) { c.judge(t, c.run(t, "cpu", mpiFlag(t, ranks))) })
	}
}

func TestMPIDoctorShowsTheRanks(t *testing.T) {
	got := finish(t, prepare(t, "xrepl", "doctor", mpiFlag(t, 2), "--devices=cpu"))
	findInOrder(t, got.stdout, []string{`rank 1 +process \d+ on .*libmpi`, `cpu:2 \(2 MPI ranks on `, `every pair +from rank to rank, by MPI`})
}

func TestMPIBatchJobPrintsOnceAndHasTheScriptsStatus(t *testing.T) {
	cmd := asBatch(t, 2, "run", "job.xrepl", "an argument")
	cmd.Stdin = strings.NewReader("41\n")
	script := `var n int
fmt.Scan(&n)
fmt.Println(os.Args[1], xp.NumDevices(), xp.Arange(n).Sum().Int(), runtime.GOMAXPROCS(0))
!echo "[$OMPI_COMM_WORLD_SIZE$PMI_SIZE$PMIX_RANK$XREPL_MPI]"; xrepl -e 'fmt.Println(xp.NumDevices())'
os.Exit(3)
`
	if err := os.WriteFile(filepath.Join(cmd.Dir, "job.xrepl"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := finish(t, cmd); got.stdout != fmt.Sprintf("an argument 8 820 %d\n[]\n4\n", runtime.GOMAXPROCS(0)) || got.status != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestNoJobStartsWhereNoneIsWanted(t *testing.T) {
	for _, c := range [][]string{
		{"OMPI_COMM_WORLD_SIZE=1"},
		{"PMI_SIZE=2", "XREPL_MPI=Off"},
		{"SLURM_NTASKS=2", "SLURM_PROCID=0"}, // a batch script, outside srun
		{"SLURM_STEP_NUM_TASKS=2", "SLURM_PTY_PORT=1"},
		{"PMI_SIZE=2", "SLURM_PTY_PORT=1"}, // where srun --pty defaults to --mpi=pmi2
	} {
		cmd := prepare(t, "xrepl", "-e", "fmt.Println(xp.NumDevices())")
		cmd.Env = append(append(cmd.Env, "XREPL_MPI_LIBRARY=gone"), c...)
		if got := finish(t, cmd); got != (outcome{stdout: "4\n"}) {
			t.Errorf("%s: got %+v", c, got)
		}
	}
	if got := finish(t, prepare(t, "xrepl", "--mpi=gone", "--devices=dry:64", "-e", "fmt.Println(xp.NumDevices())")); got.stdout != "64\n" {
		t.Errorf("dry devices: got %+v", got)
	}
}

func TestAnSrunThatIsTypedInSallocMakesAJob(t *testing.T) {
	for _, task := range []string{`exec xrepl -e 1 </dev/null`, `xrepl -e 1; exit $?`} {
		cmd := prepare(t, "sh", "-c", "export SLURM_TASK_PID=$$; "+task)
		cmd.Env = append(cmd.Env, "SLURM_STEP_NUM_TASKS=2", "SLURM_PTY_PORT=1", "XREPL_MPI_LIBRARY=gone.so")
		cmd.Stdin = strings.NewReader("")
		failsWith(t, cmd, statusError, "gone.so.*; with XREPL_MPI=off, each process runs the program by itself")
	}
}

func failsWith(t *testing.T, cmd *exec.Cmd, status int, message string) {
	t.Helper()
	got := finish(t, cmd)
	if findInOrder(t, got.stderr, []string{message}); got.status != status || got.stdout != "" {
		t.Errorf("%s: got %+v", cmd, got)
	}
}

func TestABadLauncherIsAnErrorThatNamesTheRemedy(t *testing.T) {
	for launcher, want := range map[string]string{
		"":             "name a launcher",
		"-n 4":         "name a launcher",
		"mpirun 'n":    "quote in 'n is not closed",
		"gone -n 2":    "cannot start the launcher gone: .*not found.*install Open MPI or MPICH",
		"false ; true": "launcher false ended with exit status 1 before the job had started",
	} {
		status := statusUsage
		if strings.Contains(want, "launcher ") {
			status = statusError
		}
		failsWith(t, prepare(t, "xrepl", "--mpi", launcher, "-e", "1"), status, want)
	}
	failsWith(t, prepare(t, "xrepl", "--mpi", "env XREPL_MPI_LIBRARY=gone.so", "-e", "1"), statusError,
		`\Axrepl: XREPL_MPI_LIBRARY=gone.so: .*set it to the libmpi.so.*\n\z`)
	const older = `sh -c 'echo "xrepl: flag provided but not defined: ${1#-}" >&2; exit 2'`
	failsWith(t, prepare(t, "xrepl", "--mpi", older, "-e", "1"), statusError, "older version of xrepl; install the same binary")
	failsWith(t, prepare(t, "xrepl", "learn", "--mpi", "mpirun"), statusUsage, "learn takes no --mpi")
}

func TestMPIOfAnotherLauncherIsAnErrorThatNamesTheRemedy(t *testing.T) {
	// A library that does not know the launcher sees a world of one, while the launcher's variables say more.
	failsWith(t, prepare(t, "xrepl", mpiFlag(t, 1, "env", "OMPI_COMM_WORLD_SIZE=3"), "-e", "1"), statusError,
		"different MPIs: (one started 3 processes, and the other sees 1|the launcher is Open MPI's); set XREPL_MPI_LIBRARY")
}

func TestMPIRankThatCannotStartLeavesNoneWaiting(t *testing.T) {
	second := []string{":", "-n", "1", "env", "XREPL_MPI_LIBRARY=gone.so"}
	for _, cmd := range []*exec.Cmd{
		prepare(t, "xrepl", mpiFlag(t, 1, append([]string{"xrepl", "--serve-as-rank"}, second...)...), "-e", "1"),
		asBatch(t, 1, append(second, "xrepl")...),
	} {
		f := adopt(t, cmd)
		failsWith(t, cmd, statusError, "rank 1 on .*gone.so")
		f.diesOut(t)
	}
}

func TestMPIRanksOfAnotherVersionAreRefused(t *testing.T) {
	binary, err := os.ReadFile(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	program, err := elf.NewFile(bytes.NewReader(binary))
	if err != nil {
		t.Fatal(err)
	}
	binary[program.Section(".note.go.buildid").Offset+20]++
	other := filepath.Join(t.TempDir(), "xrepl")
	if err := os.WriteFile(other, binary, 0o700); err != nil {
		t.Fatal(err)
	}
	failsWith(t, prepare(t, "xrepl", mpiFlag(t, 1, other, "--serve-as-rank", ":", "-n", "1"), "-e", "1"), statusError,
		"rank 0 on .* runs another version of xrepl .*install the same binary")
}

func TestMPIServesANotebook(t *testing.T) {
	const client = `
from jupyter_client.manager import start_new_kernel
manager, client = start_new_kernel(kernel_name="xrepl")
client.execute("for {}")
while client.get_iopub_msg()["msg_type"] != "execute_input": pass
while not (client.shell_channel.socket.poll(300) and client.get_shell_msg()["msg_type"] == "execute_reply"):
    manager.interrupt_kernel()
client.execute_interactive("fmt.Println(xp.Devices()[1].Node, xp.Arange(9).Sum().Int())")
manager.shutdown_kernel()`
	if got := withKernel(t, []string{mpiFlag(t, 2), "--devices=cpu"}, "-c", client); got != "1 36\n" {
		t.Errorf("got %q", got)
	}
}
