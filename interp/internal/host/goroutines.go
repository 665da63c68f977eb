package host

import (
	"context"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// addGoroutines covers the functions that call theirs on a new goroutine, where a panic would end the process.
func (l *Library) addGoroutines() {
	guarded := l.machine.Guarded
	l.funcs["(*sync.WaitGroup).Go"] = func(group *sync.WaitGroup, f func()) {
		group.Add(1)
		l.machine.Go(f, group.Done)
	}
	l.funcs["runtime.NumGoroutine"] = l.machine.Goroutines
	l.funcs["time.AfterFunc"] = func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, guarded(f)) }
	l.funcs["context.AfterFunc"] = func(ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, guarded(f)) }
	l.funcs["runtime.SetFinalizer"] = func(object, finalizer any) {
		if f := reflect.ValueOf(finalizer); f.Kind() == reflect.Func {
			finalizer = reflect.MakeFunc(reflect.FuncOf(slices.Collect(f.Type().Ins()), nil, false), func(in []reflect.Value) []reflect.Value {
				guarded(func() { f.Call(in) })()
				return nil
			}).Interface()
		}
		runtime.SetFinalizer(object, finalizer)
	}
}

// wakers start the names of the functions after which compiled code may end a wait, or call the user's.
var wakers = []string{
	"time.After", "time.Tick", "time.NewT", "context.WithTimeout", "context.WithDeadline", "context.AfterFunc",
	"runtime.SetFinalizer", "os/exec.", "(*os/exec.",
}

func wakes(fullName string) bool {
	return slices.ContainsFunc(wakers, func(prefix string) bool { return strings.HasPrefix(fullName, prefix) })
}
