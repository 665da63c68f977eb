package mpi

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// LibraryVariable names the library to load, in place of any search.
const LibraryVariable = "XREPL_MPI_LIBRARY"

var (
	launcherName = regexp.MustCompile(`^(mpirun|mpiexec|prte|orte|hydra_)`)
	parentLine   = regexp.MustCompile(`PPid:\s*(\d+)`)
)

// Load loads the library that LibraryVariable names. Without that it looks in the installation of the launcher that
// started this process, in that of the mpirun on the PATH, and on the system's library path.
func Load() (*Library, error) {
	if name := strings.TrimSpace(os.Getenv(LibraryVariable)); name != "" {
		l, err := load(name)
		if err != nil {
			return nil, fmt.Errorf("%s=%s: %w; set it to the libmpi.so of the launcher's MPI, or unset it", LibraryVariable, name, err)
		}
		return l, nil
	}
	onPath, _ := exec.LookPath("mpirun") // srun needs none
	for _, name := range candidates(startedBy(), onPath) {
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
func candidates(launchers ...string) (names []string) {
	// One folder may hold several MPIs. Only the launcher's own can join its job.
	files := []string{"libmpi.so.40", "libmpi.so.12", "libmpich.so.12", "libmpi_abi.so.1", "libmpi_abi.so", "libmpi.so"}
	if os.Getenv("PMI_RANK") != "" && os.Getenv("OMPI_COMM_WORLD_SIZE") == "" {
		files = files[1:]
	}
	for _, launcher := range launchers {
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

// startedBy returns the program of the nearest ancestor that is part of a launcher, or nothing.
func startedBy() string {
	for folder := fmt.Sprint("/proc/", os.Getppid()); ; {
		if program, _ := os.Readlink(folder + "/exe"); launcherName.MatchString(filepath.Base(program)) {
			return program
		}
		status, _ := os.ReadFile(folder + "/status") // the first process has no parent with one
		parent := parentLine.FindSubmatch(status)
		if parent == nil {
			return ""
		}
		folder = "/proc/" + string(parent[1])
	}
}
