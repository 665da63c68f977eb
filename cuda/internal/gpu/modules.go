package gpu

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
)

// modules is the code that a context has loaded. Once there are twice as many as it keeps, the least recently
// used are unloaded. So work on a queue must be ready to load its kernels again.
type modules struct {
	kept int
	// inUse is read-locked by work on a queue, from before it finds a kernel until it has launched it.
	inUse sync.RWMutex

	mu      sync.Mutex
	loaded  []*module
	kernels map[kernelKey]loadedKernel
	uses    int64 // so far
}

type module struct {
	handle  driver.Module
	lastUse int64
}

type loadedKernel struct {
	handle driver.Kernel
	module *module
}

func (m *modules) find(key kernelKey) (driver.Kernel, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	k, ok := m.kernels[key]
	if ok {
		m.uses++
		k.module.lastUse = m.uses
	}
	return k.handle, ok
}

func (m *modules) add(handle driver.Module, kernels map[kernelKey]driver.Kernel) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.uses++
	added := &module{handle, m.uses}
	m.loaded = append(m.loaded, added)
	for key, k := range kernels {
		m.kernels[key] = loadedKernel{k, added}
	}
}

// retire returns the modules that are due to be unloaded, whose kernels can be found no more.
// While a launch is under way it returns none, and leaves them to the next call.
func (m *modules) retire() []*module {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.loaded) < 2*m.kept || !m.inUse.TryLock() {
		return nil
	}
	defer m.inUse.Unlock()
	slices.SortFunc(m.loaded, func(a, b *module) int { return cmp.Compare(b.lastUse, a.lastUse) })
	retired := slices.Clone(m.loaded[m.kept:])
	m.loaded = m.loaded[:m.kept]
	maps.DeleteFunc(m.kernels, func(_ kernelKey, k loadedKernel) bool { return k.module.lastUse <= retired[0].lastUse })
	return retired
}

// loadModule loads a cubin, and those kernels of it. The context must be current.
func (c *context) loadModule(cubin []byte, keys []kernelKey) error {
	handle, err := c.driver.LoadModule(cubin)
	if err != nil {
		return err
	}
	kernels := map[kernelKey]driver.Kernel{}
	for _, key := range keys {
		if kernels[key], err = c.driver.Kernel(handle, key.name); err != nil {
			return cmp.Or(err, c.driver.UnloadModule(handle))
		}
	}
	c.modules.add(handle, kernels)
	return nil
}

// unloadUnused unloads the modules that are due, once the GPU has run all that was launched. The context must be current.
func (c *context) unloadUnused() error {
	retired := c.modules.retire()
	if retired == nil {
		return nil
	}
	c.mu.Lock()
	streams := c.streams
	c.mu.Unlock()
	for _, stream := range streams {
		if err := c.driver.FinishStream(stream); err != nil {
			return err
		}
	}
	return c.unload(retired)
}

func (c *context) unload(retired []*module) (first error) {
	for _, m := range retired {
		first = cmp.Or(first, c.driver.UnloadModule(m.handle))
	}
	return first
}
