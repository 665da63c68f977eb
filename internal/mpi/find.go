package mpi

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// LibraryVariable names the library to load, in place of any search.
const LibraryVariable = "XREPL_MPI_LIBRARY"

// ErrSystem is the error of every system but Linux.
var ErrSystem = errors.New("xrepl can use MPI on Linux only")

// launchers begin the names of the launchers' programs and of their daemons.
var launchers = []string{"mpirun", "mpiexec", "prte", "orte", "hydra_"}

// Load loads the library that LibraryVariable names. Without that it looks in the installation of the launcher that
// started this process, in that of the mpirun on the PATH, and on the system's library path.
func Load() (*Library, error) {
	if runtime.GOOS != "linux" {
		return nil, ErrSystem
	}
	if name := strings.TrimSpace(os.Getenv(LibraryVariable)); name != "" {
		l, err := load(name)
		if err != nil {
			return nil, fmt.Errorf("%s=%s: %w; set it to the libmpi.so of the launcher's MPI, or unset it", LibraryVariable, name, err)
		}
		return l, nil
	}
	onPath, _ := exec.LookPath("mpirun") // srun needs none
	launcher, _ := StartedBy()
	for _, name := range candidates(programOf(launcher), onPath) {
		if _, err := os.Stat(name); err != nil && filepath.IsAbs(name) {
			continue
		}
		l, err := load(name)
		if err == nil {
			return l, nil
		}
		if filepath.IsAbs(name) {
			return nil, fmt.Errorf("%s: %w; mend that installation, or set %s to another libmpi.so", name, err, LibraryVariable)
		}
	}
	return nil, fmt.Errorf("no MPI library: libmpi is neither beside the launcher nor on the library path; "+
		"install Open MPI or MPICH, or set %s to its libmpi.so", LibraryVariable)
}

// candidates lists the files that the launchers' installations may have, and then names for the system's loader.
func candidates(programs ...string) (names []string) {
	// One folder may hold several MPIs. Only the launcher's own can join its job.
	files := []string{"libmpi.so.40", "libmpi.so.12", "libmpich.so.12", "libmpi_abi.so.1", "libmpi_abi.so", "libmpi.so"}
	if os.Getenv("PMI_RANK") != "" && os.Getenv("OMPI_COMM_WORLD_SIZE") == "" {
		files = files[1:]
	}
	for _, launcher := range programs {
		launcher, err := filepath.EvalSymlinks(launcher)
		if err != nil || !filepath.IsAbs(launcher) {
			continue
		}
		for _, file := range files {
			for _, folder := range []string{"lib", "lib64", "lib/release"} {
				names = append(names, filepath.Join(launcher, "../..", folder, file))
			}
		}
	}
	return append(names, files...)
}

// StartedBy returns the nearest ancestor of this process that is part of a launcher, and its arguments, or else zero.
func StartedBy() (process int, arguments []string) {
	for process = os.Getppid(); process > 0; {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", process))
		name := filepath.Base(programOf(process))
		if slices.ContainsFunc(launchers, func(start string) bool { return strings.HasPrefix(name, start) }) {
			return process, strings.Split(string(line), "\x00")
		}
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process))
		_, parent, _ := strings.Cut(string(status), "\nPPid:")
		if _, err := fmt.Sscan(parent, &process); err != nil {
			break
		}
	}
	return 0, nil
}

func programOf(process int) string {
	program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", process)) // another user's is no launcher of ours
	return program
}
