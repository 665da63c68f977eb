package cpu

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// parallel calls task for each i below n, on all cores. A panic in a task becomes the error.
func parallel(n int, task func(i int)) error {
	var next atomic.Int64
	work := func() error {
		for i := int(next.Add(1)); i <= n; i = int(next.Add(1)) {
			task(i - 1)
		}
		return nil
	}
	errs := make([]error, max(1, min(n, runtime.GOMAXPROCS(0))))
	var others sync.WaitGroup
	for core := 1; core < len(errs); core++ {
		others.Go(func() { errs[core] = queue.Guard(work) })
	}
	errs[0] = queue.Guard(work)
	others.Wait()
	return cmp.Or(errs...)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// share returns part i of n things, cut into nearly equal parts.
func share(n, parts, i int) (from, to int) { return n * i / parts, n * (i + 1) / parts }
