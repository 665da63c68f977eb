package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// install registers the kernel in a folder of the test's own, and returns the variable that names that.
func install(t *testing.T, flags ...string) string {
	cmd := prepare(t, "xrepl", append([]string{"jupyter", "install"}, flags...)...)
	variable := "JUPYTER_DATA_DIR=" + cmd.Dir
	cmd.Env = append(cmd.Env, variable)
	if got := finish(t, cmd); got.status != 0 {
		t.Fatal(got)
	}
	return variable
}

// withJupyter runs a Python that has Jupyter, with the kernel installed, and returns its standard output.
func withJupyter(t *testing.T, args ...string) string {
	t.Helper()
	return withKernel(t, nil, args...)
}

// withKernel is withJupyter for a kernel with flags.
func withKernel(t *testing.T, flags []string, args ...string) string {
	t.Helper()
	python := os.Getenv("XREPL_TEST_JUPYTER")
	if python == "" {
		t.Skip("XREPL_TEST_JUPYTER does not name a Python with nbconvert and jupyter_client")
	}
	cmd := prepare(t, python, append([]string{"-B"}, args...)...)
	cmd.Env = append(cmd.Env, install(t, flags...), "JUPYTER_PREFER_ENV_PATH=0", "JUPYTER_CONFIG_DIR="+cmd.Dir,
		"PATH="+filepath.Dir(python)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	got := finish(t, cmd)
	if got.status != 0 {
		t.Fatal(got.stdout, got.stderr)
	}
	return got.stdout
}

// executed returns the outputs of a notebook that nbconvert has run, each as a line of JSON.
func executed(t *testing.T, notebook string) string {
	t.Helper()
	var book struct {
		Cells []struct{ Outputs []map[string]any }
	}
	if err := json.Unmarshal([]byte(withJupyter(t, "-m", "jupyter", "nbconvert", "--execute", "--to=notebook", "--stdout", notebook)), &book); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, cell := range book.Cells {
		for _, output := range cell.Outputs {
			_ = encoder.Encode(output) // it was JSON
		}
	}
	return text.String()
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(path) // so that go test keeps no result beyond a change to the file
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheKernelServesJupyterClient(t *testing.T) {
	t.Parallel()
	withJupyter(t, absolute(t, "testdata/jupyter/client.py"))
}

func TestANotebookRunsUnderNbconvert(t *testing.T) {
	t.Parallel()
	findInOrder(t, executed(t, absolute(t, "testdata/jupyter/first.ipynb")), []string{
		`"text/html":.*<table.*cpu:3.*\[15 16 17 18 19\].*"text/plain":\["a: int32\[20\].*display_data`,
		`"stream","text":.*moved 12 B in 3 transfers`,
		`{"text/plain":\["190"\]},"execution_count":4,.*execute_result`,
		`{"data":{"text/plain":\["<b>191</b>"\]}`,
		`"evalue":"In\[6\]:1: Add: shapes \[20\] and \[3\] do not broadcast"`,
		`"image/png":"iVBORw0KGgo`,
	})
}

func TestInstallKeepsItsFlags(t *testing.T) {
	t.Parallel()
	cmd := prepare(t, "xrepl", "--devices", "cpu:2", "jupyter", "--check", "install", "--topology", "lab.txt", "--device-memory=1GiB")
	cmd.Env = append(cmd.Env, "JUPYTER_DATA_DIR="+cmd.Dir)
	preset, err := os.ReadFile("../../internal/topology/presets/pcie.txt")
	if err == nil {
		err = os.WriteFile(filepath.Join(cmd.Dir, "lab.txt"), preset, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(cmd.Dir, "kernels", "xrepl", "kernel.json")
	if got := finish(t, cmd); got.status != 0 || !strings.HasPrefix(got.stdout, "wrote "+path+"\n") {
		t.Fatal(got)
	}
	var spec struct{ Argv []string }
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &spec) != nil {
		t.Fatalf("%s, %v", text, err)
	}
	binary, _ := exec.LookPath("xrepl")
	want := []string{
		binary, "jupyter", "kernel", "--check=true", "--device-memory=1GiB", "--devices=cpu:2",
		"--topology=" + filepath.Join(cmd.Dir, "lab.txt"), "{connection_file}",
	}
	if !slices.Equal(spec.Argv, want) {
		t.Errorf("got %q, want %q", spec.Argv, want)
	}
}

func TestBadUsageOfJupyterWritesNothing(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"jupyter":                         `run "xrepl jupyter install"`,
		"jupyter lab":                     `run "xrepl jupyter install"`,
		"jupyter install now":             `no argument, but got "now"`,
		"jupyter install --devices tpu":   `"tpu"`,
		"jupyter install --topology gone": `"gone"`,
		"jupyter kernel":                  "needs a connection file",
	} {
		cmd := prepare(t, "xrepl", strings.Fields(line)...)
		cmd.Env = append(cmd.Env, "JUPYTER_DATA_DIR="+cmd.Dir)
		if got := finish(t, cmd); got.status != statusUsage || !strings.Contains(got.stderr, want) || exists(filepath.Join(cmd.Dir, "kernels")) {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
