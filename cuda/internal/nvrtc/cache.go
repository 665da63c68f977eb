package nvrtc

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/recent"
)

// keptCubins is how many of the latest cubins stay in memory at least. A GPU holds the code that it has loaded,
// so these serve only the other GPUs, and kernels that were compiled ahead of their use.
const keptCubins = 128

// Cache spares the compiler the sources that it has seen. It is safe for several goroutines, and its folder for several processes.
type Cache struct {
	version string
	compile compileFunc
	cubins  recent.Map[digest, func() ([]byte, error)]

	folder string
	limit  int64        // of the folder, in bytes
	room   atomic.Int64 // the bytes that may be written before the folder is trimmed
}

type (
	digest      = [sha256.Size]byte
	compileFunc = func(source string, architecture int) ([]byte, error)
)

// NewCache returns a cache over a compiler. With an empty folder, or one that cannot be written,
// it keeps cubins in memory only.
func NewCache(c *Compiler, folder string) *Cache { return newCache(folder, c.Version, c.Compile) }

func newCache(folder, version string, compile compileFunc) *Cache {
	c := &Cache{version: version, compile: compile, folder: folder, limit: maxFolderBytes}
	c.cubins.Size = keptCubins
	return c
}

// Cubin returns the cubin of a source, and says whether this call had to compile it.
func (c *Cache) Cubin(source string, architecture int) (cubin []byte, compiled bool, err error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%s %d %q\n%s", c.version, architecture, options, source))
	mine := false
	entry, known := c.cubins.LoadOrStore(key, sync.OnceValues(func() ([]byte, error) {
		if cubin, ok := c.read(key); ok {
			return cubin, nil
		}
		cubin, err := c.compile(source, architecture)
		if mine = err == nil; mine {
			c.write(key, cubin)
		}
		return cubin, err
	}))
	if cubin, err = entry(); err != nil {
		c.cubins.Delete(key) // the cause may pass, as a lack of memory does
	}
	return cubin, !known && mine, err
}
