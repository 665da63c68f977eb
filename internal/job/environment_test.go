package job

import (
	"os"
	"strings"
	"testing"
)

func TestOnlyBindingFlagsPinRanks(t *testing.T) {
	for line, want := range map[string]bool{
		"mpirun --oversubscribe -n 2 xrepl run bind-to.go": false,
		"mpirun --map-by node -x TYPE=1":                   false,
		"mpirun --bind-to core":                            true,
		"mpirun --map-by slot:PE=4":                        true,
		"mpirun -rf ranks.txt":                             true,
		"mpirun --mca hwloc_base_binding_policy core":      true,
	} {
		if got := asksToPin(strings.Fields(line)); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestTheControllerForgetsOnlyTheLaunchersVariables(t *testing.T) {
	kept := map[string]bool{
		"SLURM_STEP_NUM_TASKS": false, "SLURM_PROCID": false, "PMI_SIZE": false, "PMIX_RANK": false, openMPISize: false, Variable: false,
		"SLURM_JOB_ID": true, "SLURM_ARRAY_TASK_ID": true, "OMPI_ALLOW_RUN_AS_ROOT": true, "XREPL_MPI_LIBRARY": true,
	}
	for name := range kept {
		t.Setenv(name, "2")
	}
	forgetLauncher()
	for name, want := range kept {
		if _, got := os.LookupEnv(name); got != want {
			t.Errorf("%s is kept: %v", name, got)
		}
	}
}
