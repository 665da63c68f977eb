package gpu

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/device/queue"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Compiler gives the cubin of a source, and says whether no cache held it.
type Compiler interface {
	Cubin(source string, architecture int) (cubin []byte, compiled bool, err error)
}

// kernelKey names a kernel without its source: by a program and a variant, by a routine's unit, or by the Key of a user's kernel.
type kernelKey struct {
	program *kernel.Program
	variant render.Variant
	unit    render.Unit
	user    string
	name    string
}

func programKey(p *kernel.Program, v render.Variant) kernelKey {
	return kernelKey{program: p, variant: v, name: render.KernelName}
}

func (c *context) kernel(key kernelKey) (driver.Kernel, bool) { return c.modules.find(key) }

// loadVariants loads kernels of a program side by side, and counts those that no cache held.
func (c *context) loadVariants(p *kernel.Program, variants []render.Variant) (int, error) {
	var compiled atomic.Int64
	var loading sync.WaitGroup
	errs := make([]error, len(variants))
	for i, v := range variants {
		loading.Go(func() {
			errs[i] = queue.Guard(func() error {
				source, err := render.Source(p, v)
				if err != nil {
					return err
				}
				n, err := c.load(source, programKey(p, v))
				compiled.Add(int64(n))
				return err
			})
		})
	}
	loading.Wait()
	return int(compiled.Load()), cmp.Or(errs...)
}

func (c *context) loadRoutine(recipe *render.Recipe) (int, error) {
	var missing []kernelKey
	for _, step := range recipe.Steps {
		key := kernelKey{unit: recipe.Unit, name: step.Kernel}
		if _, ok := c.kernel(key); !ok {
			missing = append(missing, key)
		}
	}
	if len(missing) == 0 {
		return 0, nil
	}
	return c.load(recipe.Unit.Source(), missing...)
}

// load compiles a source, and loads those kernels of it. It returns 1 if no cache held it.
// Two goroutines may load one kernel at once: the compiler runs once, and either copy serves.
func (c *context) load(source string, keys ...kernelKey) (int, error) {
	cubin, compiled, err := c.compiler.Cubin(source, c.about.Architecture)
	if err != nil {
		return 0, fmt.Errorf("compiling a kernel: %w", err)
	}
	c.launching.RLock()
	defer c.launching.RUnlock()
	err = c.do(func() error { return cmp.Or(c.unloadUnused(), c.loadModule(cubin, keys)) })
	if err != nil {
		return 0, fmt.Errorf("loading a kernel: %w", err)
	}
	if compiled {
		return 1, nil
	}
	return 0, nil
}
