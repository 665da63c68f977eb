package nvrtc

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/xrepl-go/xrepl/internal/dynlib"
)

// finding is what a search for NVRTC came to. It holds for as long as the library's file stays the same.
type finding struct {
	Path, Version  string
	Size, Modified int64
}

func findingOf(path, version string) (finding, error) {
	info, err := os.Stat(path)
	if err != nil {
		return finding{}, err
	}
	return finding{path, version, info.Size(), info.ModTime().UnixNano()}, nil
}

// OpenCache returns a cache over the NVRTC that Find gives. Where an earlier process has left in the
// folder what the same search found, the library is loaded only once something must be compiled.
func OpenCache(need Need, folder string) (*Cache, error) {
	search := fmt.Sprintf("%v %q %q", need, dynlib.NVRTC.Candidates(0), os.Getenv("LD_LIBRARY_PATH"))
	return openCache(search, folder, func() (*Compiler, error) { return Find(need) })
}

func openCache(search, folder string, find func() (*Compiler, error)) (*Cache, error) {
	key := sha256.Sum256([]byte(search))
	note := filepath.Join(folder, hex.EncodeToString(key[:16])+".nvrtc")
	known, ok := recall(folder, note)
	if !ok {
		c, err := find()
		if err != nil {
			return nil, err
		}
		remember(folder, note, c)
		return NewCache(c, folder), nil
	}
	load := sync.OnceValues(func() (*Compiler, error) {
		c, err := find()
		if err != nil {
			_ = os.Remove(note) // if it stays, the next process comes to the same error
		} else if c.Path != known.Path || c.Version != known.Version {
			remember(folder, note, c)
		}
		return c, err
	})
	return newCache(folder, known.Version, func(source string, architecture int) ([]byte, error) {
		c, err := load()
		if err != nil {
			return nil, err
		}
		return c.Compile(source, architecture)
	}), nil
}

func recall(folder, note string) (known finding, ok bool) {
	if folder == "" {
		return known, false
	}
	if text, err := os.ReadFile(note); err != nil || json.Unmarshal(text, &known) != nil {
		return known, false
	}
	now, err := findingOf(known.Path, known.Version)
	return known, err == nil && now == known
}

// remember may fail, which costs the next process only a search.
func remember(folder, note string, c *Compiler) {
	found, err := findingOf(c.Path, c.Version)
	if err != nil || folder == "" {
		return
	}
	if text, err := json.Marshal(found); err == nil {
		_ = replace(note, text)
	}
}
