package jupyter

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
)

// name is the kernel's, in notebooks and on Jupyter's command line.
const name = "xrepl"

// Install registers a command, to which Jupyter adds a connection file, as the user's kernel xrepl. It returns the
// file that it wrote.
func Install(command []string) (string, error) {
	data, err := dataFolder(runtime.GOOS)
	if err != nil {
		return "", err
	}
	path := filepath.Join(data, "kernels", name, "kernel.json")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	spec, _ := json.MarshalIndent(object{ // it holds only text
		"argv": append(command, "{connection_file}"), "display_name": name, "language": "go",
		"interrupt_mode": "message", // a signal would also reach the kernel's child processes
	}, "", "  ")
	return path, os.WriteFile(path, append(spec, '\n'), 0o666)
}

// dataFolder returns what "jupyter --data-dir" prints on a system.
func dataFolder(system string) (string, error) {
	if chosen := os.Getenv("JUPYTER_DATA_DIR"); chosen != "" {
		return chosen, nil
	}
	home, err := os.UserHomeDir()
	switch system {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), err
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("APPDATA"), filepath.Join(home, "AppData", "Roaming")), "jupyter"), err
	}
	if data := os.Getenv("XDG_DATA_HOME"); data != "" {
		return filepath.Join(data, "jupyter"), nil
	}
	return filepath.Join(home, ".local", "share", "jupyter"), err
}
