package nvrtc

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestADamagedFileIsRebuilt(t *testing.T) {
	write := func(path string, data []byte) error { return os.WriteFile(path, data, 0o600) }
	for name, damage := range map[string]func(path string, data []byte) error{
		"empty":     func(path string, _ []byte) error { return write(path, nil) },
		"truncated": func(path string, data []byte) error { return write(path, data[:len(data)-1]) },
		"flipped":   func(path string, data []byte) error { data[0] ^= 1; return write(path, data) },
		"huge":      func(path string, _ []byte) error { return os.Truncate(path, maxFolderBytes+1) },
		"a folder": func(path string, _ []byte) error {
			return errors.Join(os.Remove(path), os.MkdirAll(filepath.Join(path, "inner"), 0o700))
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			expect(t, echo(folder, "13.0"), "a", 90, true)
			files, _ := filepath.Glob(filepath.Join(folder, "*"))
			data, err := os.ReadFile(files[0])
			if err = errors.Join(err, damage(files[0], data)); err != nil {
				t.Fatal(err)
			}
			expect(t, echo(folder, "13.0"), "a", 90, true)
			expect(t, echo(folder, "13.0"), "a", 90, false)
		})
	}
}

const smallLimit = 32 << 10

// small returns a cache whose folder has room for some thirty of the sources that numbered gives.
func small(folder string) *Cache {
	c := echo(folder, "13.0")
	c.limit = smallLimit
	return c
}

func numbered(n int) string { return fmt.Sprint(n, strings.Repeat(" ", 1000)) }

func bytesIn(folder string) (total int64) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			total += info.Size()
		}
	}
	return total
}

func TestAFullFolderLosesWhatWasUsedLeastRecently(t *testing.T) {
	folder := t.TempDir()
	abandoned, foreign := filepath.Join(folder, "1.tmp"), filepath.Join(folder, "notes.txt")
	for _, path := range []string{abandoned, foreign} {
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Unix(1, 0))); err != nil {
			t.Fatal(err)
		}
	}
	c := small(folder)
	for n := range 100 {
		expect(t, c, numbered(n), 90, true)
		expect(t, small(folder), numbered(0), 90, false)
		if total := bytesIn(folder); total > smallLimit {
			t.Fatalf("the folder holds %d bytes", total)
		}
	}
	expect(t, small(folder), numbered(99), 90, false)
	expect(t, small(folder), numbered(1), 90, true)
	_, errAbandoned := os.Stat(abandoned)
	if _, errForeign := os.Stat(foreign); errAbandoned == nil || errForeign != nil {
		t.Errorf("want the abandoned file gone (%v), and the foreign one kept (%v)", errAbandoned, errForeign)
	}
}

// The processes read, write and trim the same files all the time.
func TestProcessesShareAFolder(t *testing.T) {
	const variable = "XREPL_TEST_SHARED_CACHE"
	if folder := os.Getenv(variable); folder != "" {
		for range 200 {
			source := numbered(rand.IntN(50))
			if cubin, _, err := small(folder).Cubin(source, 90); err != nil || string(cubin) != fmt.Sprint("13.0", source, 90) {
				t.Fatalf("got %q and error %v", cubin, err)
			}
		}
		return
	}
	folder := t.TempDir()
	var processes sync.WaitGroup
	for range 4 {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
		cmd.Env = append(os.Environ(), variable+"="+folder, "GORACE=atexit_sleep_ms=0")
		processes.Go(func() {
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	if processes.Wait(); bytesIn(folder) == 0 || bytesIn(folder) > smallLimit {
		t.Errorf("the folder holds %d bytes", bytesIn(folder))
	}
}
