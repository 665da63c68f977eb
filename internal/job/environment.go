package job

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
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
	names := [][2]string{{openMPISize, "OMPI_COMM_WORLD_RANK"}, {"PMI_SIZE", "PMI_RANK"}}
	if os.Getenv("SLURM_PTY_PORT") == "" { // under srun --pty, what is typed runs in one task alone
		names = append(names, [2]string{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"})
	}
	for _, name := range names {
		if size, err := strconv.Atoi(os.Getenv(name[0])); err == nil {
			rank, _ = strconv.Atoi(os.Getenv(name[1]))
			return size, rank
		}
	}
	return 0, 0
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
