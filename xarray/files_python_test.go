package xarray_test

import (
	"cmp"
	"os"
	"os/exec"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// pythonWith returns a runner of Python programs, or skips the test if the modules are missing.
func pythonWith(t *testing.T, modules string) func(program string) {
	python := cmp.Or(os.Getenv("XREPL_TEST_PYTHON"), "python3")
	if err := exec.CommandContext(t.Context(), python, "-c", "import "+modules).Run(); err != nil {
		t.Skipf("%s cannot import %s (%v); XREPL_TEST_PYTHON may name a Python that can", python, modules, err)
	}
	t.Chdir(t.TempDir())
	return func(program string) {
		t.Helper()
		if output, err := exec.CommandContext(t.Context(), python, "-c", "import "+modules+"\n"+program).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
}

// gridsFor returns a small array of each dtype but one, under the dtype's name, and two of odd shapes.
func gridsFor(except xp.DType) map[string]*xp.Array {
	arrays := map[string]*xp.Array{"no/axes é": xp.From(2.5), "empty": xp.Zeros(0, 3)}
	for dtype := xp.Bool; dtype <= xp.Complex128; dtype++ {
		if dtype != except {
			arrays[dtype.String()] = xp.From([][]int{{0, 1, 2}, {3, 4, 5}}, dtype)
		}
	}
	return arrays
}

const checkGrids = `
def check(arrays):
    assert len(arrays) == 16, list(arrays)
    for name, a in arrays.items():
        want = numpy.array(2.5) if name == "no/axes \u00e9" else numpy.zeros((0, 3)) if name == "empty" else numpy.arange(6).reshape(2, 3).astype(name)
        assert a.dtype == want.dtype and a.shape == want.shape and (a == want).all(), name
    return dict(arrays)
`

func holdsArrays(t *testing.T, path string, want map[string]*xp.Array) {
	got, err := xp.LoadAll(path)
	same(t, "the error", err, nil)
	same(t, "the arrays in "+path, len(got), len(want))
	for name, a := range want {
		same(t, name+" in "+path, got[name].DType() == a.DType() && xp.Equal(got[name], a), true)
	}
}

func TestFilesGoToNumPyAndBack(t *testing.T) {
	run, arrays, thirds := pythonWith(t, "numpy"), gridsFor(xp.BFloat16), xp.Arange(6).Reshape(2, 3).Div(3)
	prints(t, "<nil> <nil> <nil> <nil> <nil>", xp.SaveAll("ours.npz", arrays), xp.SaveCompressed("small.npz", arrays),
		xp.Save("ours.npy", thirds), xp.Save("ours.csv", thirds), xp.Save("ours.tsv", thirds))
	run(checkGrids + `
numpy.savez("theirs.npz", **check(numpy.load("ours.npz")))
numpy.savez_compressed("theirs-small.npz", **{k: a.copy("F") for k, a in check(numpy.load("small.npz")).items()})
thirds = numpy.arange(6).reshape(2, 3) / 3
for a in numpy.load("ours.npy"), numpy.loadtxt("ours.csv", delimiter=","), numpy.loadtxt("ours.tsv", delimiter="\t"):
    assert numpy.array_equal(a, thirds), a
numpy.save("theirs.npy", thirds.astype(">f8", order="F"))
numpy.savetxt("theirs.csv", thirds, header="a b c", footer="end")
`)
	holdsArrays(t, "theirs.npz", arrays)
	holdsArrays(t, "theirs-small.npz", arrays)
	for _, path := range []string{"theirs.npy", "theirs.csv"} {
		a, err := xp.Load(path)
		same(t, "the error", err, nil)
		same(t, path, xp.Equal(a, thirds), true)
	}
}

func TestFilesGoToTheSafetensorsLibraryAndBack(t *testing.T) {
	run, arrays := pythonWith(t, "numpy, ml_dtypes, safetensors.numpy"), gridsFor(xp.Complex128)
	same(t, "saving", xp.SaveAll("ours.safetensors", arrays), nil)
	run(checkGrids + `safetensors.numpy.save_file(check(safetensors.numpy.load_file("ours.safetensors")), "theirs.safetensors", {"a": "b"})`)
	holdsArrays(t, "theirs.safetensors", arrays)
}
