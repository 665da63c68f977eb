package arrayfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

type recordedBar struct {
	label  string
	shares []float64
	closes int
}

func (b *recordedBar) Show(done, total int64) {
	b.shares = append(b.shares, float64(done)/float64(total))
}

func (b *recordedBar) Close() { b.closes++ }

func recordBars(t *testing.T, delay time.Duration) *[]*recordedBar {
	var bars []*recordedBar
	ShowProgress(delay, func(label string) Bar {
		bars = append(bars, &recordedBar{label: label})
		return bars[len(bars)-1]
	})
	t.Cleanup(func() { ShowProgress(0, nil) })
	return &bars
}

func TestABarFollowsALoadOrASaveToItsEnd(t *testing.T) {
	bars, path, data := recordBars(t, 0), filepath.Join(t.TempDir(), "a.csv"), make([]byte, 2*pieceBytes)
	err := errors.Join(saveOne(path, kernel.Uint8, []int{len(data)}, writing(data)), Load(path, kernel.Float64, ignore))
	if err != nil || len(*bars) != 2 {
		t.Fatalf("got %d bars, and %v", len(*bars), err)
	}
	for i, label := range []string{"Saving a.csv", "Loading a.csv"} {
		if b := (*bars)[i]; b.label != label || b.closes != 1 || !slices.IsSorted(b.shares) || b.shares[0] >= 1 || slices.Max(b.shares) != 1 {
			t.Errorf("got %v, want %s", b, label)
		}
	}
	bars = recordBars(t, time.Hour)
	if err := Load(path, kernel.Float64, ignore); err != nil || len(*bars) != 0 {
		t.Errorf("a quick load got %d bars, and %v", len(*bars), err)
	}
}

func TestAnInterruptedSaveLeavesOnlyTheOldFile(t *testing.T) {
	for _, name := range []string{"a.npy", "a.csv"} {
		for written := range 3 {
			bars, folder := recordBars(t, 0), t.TempDir()
			path := filepath.Join(folder, name)
			must(0, os.WriteFile(path, []byte("old"), 0o600))
			err := saveOne(path, kernel.Uint8, []int{2}, func(w io.Writer) error {
				must(w.Write(make([]byte, written)))
				Interrupt()
				if runtime.GOOS != "windows" && len(must(os.ReadDir(folder))) != 1 {
					t.Error("the unfinished file outlasts the interrupt")
				}
				return writing(make([]byte, 2-written))(w)
			})
			if !errors.Is(err, ErrInterrupted) || string(must(os.ReadFile(path))) != "old" || len(must(os.ReadDir(folder))) != 1 {
				t.Errorf("%s after %d bytes: got %v, or the folder has changed", name, written, err)
			}
			if written > 0 && (*bars)[0].closes != 1 {
				t.Errorf("the bar was closed %d times", (*bars)[0].closes)
			}
		}
	}
}

func TestAnInterruptStopsOnlyTheLoadsThatAreUnderWay(t *testing.T) {
	err := Load("testdata/version1.npy", kernel.Float64, func(a Array, elements io.Reader) error {
		Interrupt()
		return collect(new([]loaded))(a, elements)
	})
	if !errors.Is(err, ErrInterrupted) {
		t.Errorf("got %v", err)
	}
	if err := Load("testdata/version1.npy", kernel.Float64, collect(new([]loaded))); err != nil {
		t.Errorf("the next load: %v", err)
	}
}
