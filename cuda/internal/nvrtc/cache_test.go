package nvrtc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

// echo returns a cache whose cubins spell out what they were compiled from.
func echo(folder, version string) *Cache {
	return newCache(folder, version, func(source string, architecture int) ([]byte, error) {
		return fmt.Append(nil, version, source, architecture), nil
	})
}

func expect(t *testing.T, c *Cache, source string, architecture int, want bool) {
	t.Helper()
	cubin, compiled, err := c.Cubin(source, architecture)
	if err != nil || compiled != want || string(cubin) != fmt.Sprint(c.version, source, architecture) {
		t.Errorf("%s for %d gave %q, compiled %v, error %v; want compiled %v", source, architecture, cubin, compiled, err, want)
	}
}

func TestCubinsAreKeptBySourceVersionAndArchitecture(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	expect(t, echo(folder, "13.0"), "a", 90, true)
	expect(t, echo(folder, "13.0"), "b", 90, true)
	expect(t, echo(folder, "13.0"), "a", 80, true)
	expect(t, echo(folder, "12.9"), "a", 90, true)
	expect(t, echo(folder, "13.0"), "a", 90, false)
	if files, err := os.ReadDir(folder); err != nil || len(files) != 4 {
		t.Errorf("the folder holds %v, error %v; want four files", files, err)
	}
}

func TestWithoutAFolderCubinsStayInMemory(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"", filepath.Join(file, "unwritable")} {
		c := echo(folder, "13.0")
		expect(t, c, "a", 90, true)
		expect(t, c, "a", 90, false)
	}
}

func TestSourcesCompileSideBySideAndOnceEach(t *testing.T) {
	const sources = 4
	var inside, callers sync.WaitGroup
	inside.Add(sources)
	c := newCache("", "", func(source string, _ int) ([]byte, error) {
		inside.Done()
		inside.Wait()
		return []byte(source), nil
	})
	var count atomic.Int64
	for i := range 5 * sources {
		callers.Go(func() {
			if _, compiled, _ := c.Cubin(fmt.Sprint(i%sources), 90); compiled {
				count.Add(1)
			}
		})
	}
	if callers.Wait(); count.Load() != sources {
		t.Errorf("%d calls say that they compiled, want %d", count.Load(), sources)
	}
}

func TestAFailureIsNotKept(t *testing.T) {
	c, failure := echo(t.TempDir(), "13.0"), errors.New("no memory")
	sound := c.compile
	c.compile = func(string, int) ([]byte, error) { return nil, failure }
	if _, _, err := c.Cubin("a", 90); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	c.compile = sound
	expect(t, c, "a", 90, true)
}
