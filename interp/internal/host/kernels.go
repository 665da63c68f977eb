package host

import (
	"context"

	"github.com/xrepl-go/xrepl/internal/algo/launch"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/origin"
	"github.com/xrepl-go/xrepl/xarray"
)

// InKernel reports whether a launch is under way on any goroutine.
func (l *Library) InKernel() bool { return l.launches.Load() > 0 }

// addKernels makes launches find interpreted functions, and end at a stop. They wait only for devices, and so count as no
// blocking.
func (l *Library) addKernels() {
	hooking := func(f any, call func(launch.Hooked)) {
		l.launches.Add(1)
		defer l.launches.Add(-1)
		l.machine.Cancellable(func(ctx context.Context) {
			hooks := launch.Hooks{Find: origin.Find, Context: ctx}
			l.Launching(&hooks)
			call(launch.Hooked{F: f, Hooks: hooks})
		})
	}
	l.funcs[notation.ArrayPath+".Map"] = func(f any, args ...any) (result *xarray.Array) {
		hooking(f, func(f launch.Hooked) { result = xarray.Map(f, args...) })
		return result
	}
	l.funcs[notation.ArrayPath+".For"] = func(n int, f any, args ...any) {
		hooking(f, func(f launch.Hooked) { xarray.For(n, f, args...) })
	}
	l.funcs[notation.ArrayPath+".Teams"] = func(p xarray.Policy, f any, args ...any) {
		hooking(f, func(f launch.Hooked) { xarray.Teams(p, f, args...) })
	}
}
