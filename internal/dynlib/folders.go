package dynlib

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// toolkitFolders lists the library folders of NVIDIA's installers and of conda. Those that a variable names come first.
func toolkitFolders() []string {
	named := []string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), "/usr/local/cuda", os.Getenv("CONDA_PREFIX")}
	unlinked := glob([]string{"/usr/local"}, "cuda-*") // NVIDIA's packages of single libraries make no link called cuda
	return glob(slices.Concat(named, installationsOnPath(), unlinked), "lib64", "lib", "targets/*/lib")
}

// pipFolders lists the folders into which pip may have put c: one for all of CUDA 13, or c's own.
func (c Component) pipFolders() []string {
	user := os.Getenv("PYTHONUSERBASE")
	if home, err := os.UserHomeDir(); user == "" && err == nil {
		user = filepath.Join(home, ".local")
	}
	pythons := append([]string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), user}, installationsOnPath()...)
	sites := append(glob(pythons, "lib*/python3*/*-packages"), absolute("PYTHONPATH")...)
	return glob(sites, "nvidia/cu13/lib", "nvidia/"+c.pip+"/lib")
}

// installationsOnPath lists the folders above those on the PATH, such as an environment that was never activated.
func installationsOnPath() (roots []string) {
	for _, bin := range absolute("PATH") {
		roots = append(roots, filepath.Join(bin, ".."))
	}
	return roots
}

// absolute returns a variable's list of folders without the relative ones, so that no library comes from wherever the user stands.
func absolute(variable string) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv(variable)), func(folder string) bool { return !filepath.IsAbs(folder) })
}

// glob lists what the patterns match under each root. The roots themselves are no patterns, and may be empty or missing.
func glob(roots []string, patterns ...string) (found []string) {
	for _, root := range distinct(roots) {
		for _, pattern := range patterns {
			matches, _ := fs.Glob(os.DirFS(root), pattern) // it fails only for a malformed pattern
			for _, match := range matches {
				found = append(found, filepath.Join(root, match))
			}
		}
	}
	return found
}
