package machine

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/job"
	"github.com/xrepl-go/xrepl/internal/mpi/mpitest"
)

var launched = flag.Bool("launched", false, "be the program that a launcher has started")

func TestMPIMakesAJobOfAnyProgram(t *testing.T) {
	if *launched {
		m, err := Open("cpu", 0)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(len(m.Devices), m.Devices[1].Info().Rank, m.Devices[1].Info().Memory)
		return
	}
	t.Setenv(MemoryVariable, "")
	words := append(mpitest.Launcher(t, 2), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=2m", "-launched")
	output, err := exec.CommandContext(t.Context(), words[0], words[1:]...).Output()
	if want := fmt.Sprintln(2, 1, cpu.MachineMemory()/4); err != nil || !strings.HasPrefix(string(output), want+"PASS") {
		t.Errorf("got %q and %v, want %q once", output, err, want)
	}
}

func TestAJobWithoutGPUsSaysSo(t *testing.T) {
	devices := cpu.Open(1, 1<<20)
	defer devices[0].Close()
	if got, want := describeJob(request{kind: auto}, devices, []job.Member{{Host: "a"}}), "cpu:1 (1 MPI rank on a; none has a GPU)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
