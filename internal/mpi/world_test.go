package mpi

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/mpi/mpitest"
)

var (
	asRank = flag.Bool("rank", false, "be one of two ranks that a launcher has started")
	huge   = flag.Bool("huge", false, "send a message of more than 2 GiB")
)

// twoRanks runs the test again in two processes. There it returns their world, and here nothing.
func twoRanks(t *testing.T) *World {
	if !*asRank {
		words := slices.Concat(mpitest.Launcher(t, 2), os.Args, []string{"-test.run=^" + t.Name() + "$", "-test.timeout=2m", "-test.v", "-rank"})
		output, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
		if t.Logf("%s", output); err != nil {
			t.Fatal(err)
		}
		return nil
	}
	library, err := Load()
	must(t, err)
	w, err := library.Init()
	must(t, err)
	t.Cleanup(func() {
		if must(t, w.Finalize()); !t.Failed() {
			w.Exit(0)
		}
	})
	if w.Size() != 2 {
		t.Fatalf("%s makes a world of %d", library.Path, w.Size())
	}
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func noise(seed, length int) []byte {
	data := make([]byte, length)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
	return data
}

func TestTwoRanksTalk(t *testing.T) {
	w := twoRanks(t)
	if w == nil {
		return
	}
	me, peer := w.Rank(), 1-w.Rank()
	pieceBytes = 100_000
	lengths := []int{0, 1, 100_000, 100_001, 1 << 20}

	t.Run("messages are matched by tag, and cut into pieces", func(t *testing.T) {
		var sends []*Request
		for tag, length := range lengths {
			sends = append(sends, w.Send(peer, MaxTag-tag, noise(me+tag, length)))
		}
		for tag, length := range slices.Backward(lengths) {
			got := make([]byte, length)
			must(t, w.Receive(peer, MaxTag-tag, got).Wait())
			if !bytes.Equal(got, noise(peer+tag, length)) {
				t.Errorf("%d bytes arrived changed", length)
			}
		}
		for _, send := range sends {
			must(t, send.Wait())
		}
	})
	t.Run("collectives", func(t *testing.T) {
		values, sums, swapped := []float32{float32(me + 1), float32(10 * (me + 1))}, make([]float32, 2), make([]float32, 2)
		must(t, errors.Join(w.Barrier(), w.Allreduce(sums, values), w.Alltoall(swapped, values)))
		if want := [][]float32{{1, 2}, {10, 20}}[me]; !slices.Equal(sums, []float32{3, 30}) || !slices.Equal(swapped, want) {
			t.Errorf("sums %v, parts %v", sums, swapped)
		}
	})
	t.Run("a nil pointer is still a panic", func(t *testing.T) {
		defer func() { _ = recover() }()
		t.Errorf("no panic: %d", (*World)(nil).Rank())
	})
}

func TestAMessageAbove2GiB(t *testing.T) {
	if !*huge {
		t.Skip("it takes 4 GiB of memory: give -huge")
	}
	w := twoRanks(t)
	if w == nil {
		return
	}
	const length = 1<<31 + 3
	data, places := make([]byte, length), []int64{0, 1<<30 - 1, 1 << 30, 1 << 31, length - 1}
	if w.Rank() == 0 {
		for i, at := range places {
			data[at] = byte(i + 1)
		}
		must(t, w.Send(1, 0, data).Wait())
		return
	}
	must(t, w.Receive(0, 0, data).Wait())
	for i, at := range places {
		if data[at] != byte(i+1) {
			t.Errorf("byte %d is %d", at, data[at])
		}
	}
}

func TestALibraryThatIsNotThereNamesTheRemedy(t *testing.T) {
	for _, name := range []string{filepath.Join(t.TempDir(), "libmpi.so"), "libm.so.6"} {
		t.Setenv(LibraryVariable, name)
		if _, err := Load(); err == nil || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), "set it to") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheLaunchersOwnLibraryComesFirst(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	launcher := filepath.Join(root, "bin", "mpiexec")
	must(t, errors.Join(err, os.Mkdir(filepath.Dir(launcher), 0o700), os.WriteFile(launcher, nil, 0o600)))
	for rank, file := range map[string]string{"": "libmpi.so.40", "0": "libmpi.so.12"} {
		t.Setenv("PMI_RANK", rank)
		if got, want := candidates("", launcher)[0], filepath.Join(root, "lib", file); got != want {
			t.Errorf("with PMI_RANK=%s: got %s, want %s", rank, got, want)
		}
	}
}
