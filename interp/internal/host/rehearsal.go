package host

import (
	"bufio"
	"errors"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/tasks"
)

// A rehearsal is the run of %explain. What its code prints is dropped, it does not sleep, and it is cut short where it
// would change the world outside.

var (
	errOutward       = errors.New("it has effects that could not be undone")
	errEarlierClique = errors.New("its clique is from an earlier cell, and could not be put back as it was")
)

// outward matches the names of the functions that change files or the process, take input, or have code run later.
var outward = regexp.MustCompile(`^(` +
	`os\.(Ch\w+|Clearenv|CopyFS|Create\w*|Lchown|Link|Mkdir\w*|OpenFile|Remove\w*|Rename|Setenv|StartProcess|Symlink|Truncate|Unsetenv|WriteFile)|` +
	`\(\*os\.File\)\.(Ch\w+|Close|ReadFrom|Truncate|WriteAt)|\(\*os\.(Root|Process)\)\.\w+|io/ioutil\.(Temp\w+|WriteFile)|` +
	`\(\*os/exec\.Cmd\)\.(Run|Start|\w*Output)|\(\*bufio\.Writer\)\.\w+|fmt\.Scan\w*|(time|context)\.AfterFunc|runtime\.SetFinalizer)$`)

// Rehearse gives the calling goroutine's rehearsal tasks and standard streams of its own, until end is called.
func (l *Library) Rehearse() (end func(), err error) {
	nowhere, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	l.rehearsed.Store(new(tasks.Scheduler))
	stdout, stderr := l.stdout.swap(nowhere), l.stderr.swap(nowhere)
	return func() {
		l.stdout.swap(stdout)
		l.stderr.swap(stderr)
		l.rehearsed.Store(nil)
		l.rehearsedRanks.Clear()
		_ = nowhere.Close() // nothing was written that could be lost
	}, nil
}

func (l *Library) addRehearsal() {
	l.funcs["time.Sleep"] = func(d time.Duration) {
		if engine.Rehearsing() != nil {
			d = 0
		}
		l.machine.Sleep(d)
	}
	// These may be called through an interface.
	l.funcs["(*os.File).Write"] = func(f *os.File, p []byte) (int, error) {
		l.cutAtFile("(*os.File).Write", f)
		return f.Write(p)
	}
	l.funcs["(*os.File).WriteString"] = func(f *os.File, s string) (int, error) {
		l.cutAtFile("(*os.File).WriteString", f)
		return f.WriteString(s)
	}
}

// Contained returns a compiled function such that it does not reach outside a rehearsal.
func (l *Library) Contained(fullName string, function reflect.Value) reflect.Value {
	always, at := outward.MatchString(fullName), slices.Index(slices.Collect(function.Type().Ins()), reflect.TypeFor[io.Writer]())
	if !always && at < 0 {
		return function
	}
	return reflect.MakeFunc(function.Type(), func(in []reflect.Value) []reflect.Value {
		if always {
			l.cut(fullName)
		} else {
			l.cutAtFile(fullName, in[at].Interface())
		}
		return Apply(function, in)
	})
}

func (l *Library) cutAtFile(name string, writer any) {
	switch w := writer.(type) {
	case *os.File:
		if w != nil && w.Name() != os.DevNull {
			l.cut(name)
		}
	case *bufio.Writer:
		l.cut(name)
	}
}

// noteMade lets a rehearsal use a clique id or a communicator that it has made.
func (l *Library) noteMade(made any) {
	if engine.Rehearsing() != nil {
		l.rehearsedRanks.Store(made, true)
	}
}

// cutAtEarlier keeps a rehearsal from using up a real clique id, and from closing a real communicator or leaving it in mid-call.
func (l *Library) cutAtEarlier(name string, used reflect.Value) {
	if _, own := l.rehearsedRanks.Load(used.Interface()); !own && !used.IsZero() {
		l.cutFor(name, errEarlierClique)
	}
}

func (l *Library) cut(name string) { l.cutFor(name, errOutward) }

// cutFor ends the calling goroutine's rehearsal, if it has one, and then does not return.
func (l *Library) cutFor(name string, reason error) {
	if r := engine.Rehearsing(); r != nil {
		l.machine.Tick()
		cut := &engine.Cut{Name: name, Err: reason}
		r.Stop(cut)
		l.machine.Abort(cut)
	}
}
