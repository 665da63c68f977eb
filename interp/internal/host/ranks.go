package host

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/ranks"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// addRanks makes ranks run as the session's goroutines do, and their calls count as waits.
func (l *Library) addRanks() {
	path := reflect.TypeFor[collective.Comm]().PkgPath()
	l.funcs[path+".Run"] = l.runRanks
	l.funcs[path+".NewCliqueID"] = func() (collective.CliqueID, error) {
		id, err := collective.NewCliqueID()
		l.noteMade(id)
		return id, err
	}
	l.funcs[path+".Join"] = l.blocking("Join", reflect.ValueOf(collective.Join))
	for method := range reflect.TypeFor[*collective.Comm]().Methods() {
		l.funcs["(*"+path+".Comm)."+method.Name] = l.blocking(method.Name, method.Func)
	}
}

// blocking wraps a function whose first argument is a clique id or a communicator.
func (l *Library) blocking(name string, function reflect.Value) any {
	makes := function.Type().NumOut() > 0 && function.Type().Out(0) == reflect.TypeFor[*collective.Comm]()
	return reflect.MakeFunc(function.Type(), func(in []reflect.Value) (out []reflect.Value) {
		if engine.Rehearsing() != nil {
			l.cutAtEarlier(name, in[0])
		}
		if l.machine.Block(func() { out = Apply(function, in) }); makes {
			l.noteMade(out[0].Interface())
		}
		return out
	}).Interface()
}

// runRanks is collective.Run. A rank's panic gets its line.
func (l *Library) runRanks(f func(*collective.Comm)) (failed error) {
	if f == nil {
		return collective.Run(nil)
	}
	crew := runner{l.machine.Crew()}
	rank := func(c *collective.Comm) {
		l.noteMade(c)
		recovered := crew.Adopt(func() { f(c) })
		if recovered == nil {
			return
		}
		value, at := crew.Unwrap(recovered)
		if at == "" {
			panic(value)
		}
		if err, ok := value.(error); ok {
			panic(fmt.Errorf("%s: %w", at, err))
		}
		panic(fmt.Sprintf("%s: %v", at, value))
	}
	l.machine.Block(func() { failed = collective.Run(rank) })
	return failed
}

// Stopped cancels the session's tasks, for run.Host. Ranks, loads and saves belong to the process, so only Ctrl-C may fail them all;
// at other stops, the ranks of a Run fail as their fellows unwind.
func (l *Library) Stopped(cause error) {
	l.Tasks().Cancel()
	if errors.Is(cause, run.ErrInterrupted) {
		ranks.Interrupt()
		arrayfile.Interrupt()
	}
}

// Expecting reports, for run.Host, whether a wait of the ranks is about to end by itself.
func (l *Library) Expecting() bool { return ranks.Expecting() }
