package job

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xrepl-go/xrepl/internal/mpi"
)

// openMPISize is set in each process that Open MPI's launcher starts.
const openMPISize = "OMPI_COMM_WORLD_SIZE"

const (
	// A batch script's own variables, such as SLURM_ARRAY_TASK_ID, are none of these.
	launcherVariable = `^(OMPI_|OPAL_USER_|ORTE_|PRTE_|PMIX?_|HYDI_|MPI_LOCAL|SLURM_(STEP|PMI|PROCID|LOCALID|GTIDS))`
	bindingFlag      = `(?i)^--?(bind-to|cpu-(set|list)|cpus-per-|rankfile|rf$)|[:=]pe(-list)?=|binding_policy`
)

// launched returns the number of processes that a launcher says it has started, and this one's among them.
func launched() (size, rank int) {
	if typedInOneTask() {
		return 0, 0
	}
	for _, name := range [][2]string{{openMPISize, "OMPI_COMM_WORLD_RANK"}, {"PMI_SIZE", "PMI_RANK"}, {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}} {
		if size, err := strconv.Atoi(os.Getenv(name[0])); err == nil {
			rank, _ = strconv.Atoi(os.Getenv(name[1]))
			return size, rank
		}
	}
	return 0, 0
}

// typedInOneTask says whether the shell of salloc or srun --pty has started this process, with no launcher between.
// The tasks of an srun that is typed there inherit the shell's variables, but read from pipes.
func typedInOneTask() bool {
	task := os.Getenv("SLURM_TASK_PID")
	if os.Getenv("SLURM_PTY_PORT") == "" || task == strconv.Itoa(os.Getpid()) {
		return false
	}
	input, _ := os.Readlink("/proc/" + task + "/fd/0")
	launcher, _ := mpi.StartedBy()
	return launcher == 0 && !strings.HasPrefix(input, "pipe:")
}

// abortLauncher ends a job of MPICH's launcher, which takes no notice of a rank that exits before it has joined.
// The others would wait for ever.
func abortLauncher() {
	if file, err := strconv.Atoi(os.Getenv("PMI_FD")); err == nil {
		time.Sleep(100 * time.Millisecond) // for the launcher to pass on what this rank has printed
		fmt.Fprintln(os.NewFile(uintptr(file), "PMI"), "cmd=abort exitcode=1")
	}
}

// forgetLauncher keeps the programs that the controller starts from taking themselves for ranks.
func forgetLauncher() {
	set := regexp.MustCompile(launcherVariable)
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if name == Variable || set.MatchString(name) && !strings.HasPrefix(name, "OMPI_ALLOW_") {
			_ = os.Unsetenv(name) // fails for no name that is set
		}
	}
}

// asksToPin says whether the user has told Open MPI's launcher which cores the ranks get.
func asksToPin(launcher []string) bool {
	return slices.ContainsFunc(launcher, regexp.MustCompile(bindingFlag).MatchString) ||
		os.Getenv("OMPI_MCA_hwloc_base_binding_policy")+os.Getenv("PRTE_MCA_hwloc_default_binding_policy") != ""
}
