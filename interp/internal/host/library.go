package host

import (
	"fmt"
	"io"
	"log"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/algo/launch"
	"github.com/xrepl-go/xrepl/internal/tasks"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// Exit is the cause with which os.Exit stops a run.
type Exit int

// Error gives the status, as in "exit status 2".
func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Library is one session's versions of compiled functions and variables.
type Library struct {
	// Launching is called on the goroutine of each launch of a kernel, and may add to it.
	Launching func(*launch.Hooks)

	machine        *run.Machine
	stdin          *input
	stdout, stderr *output
	args           []string
	flags          flags
	logger         *log.Logger
	tasks          tasks.Scheduler
	rehearsed      atomic.Pointer[tasks.Scheduler] // takes the place of tasks in a rehearsal
	rehearsedRanks sync.Map                        // has the clique ids and communicators that the rehearsal has made
	launches       atomic.Int64
	funcs          map[string]any // by the names that types.Func.FullName gives
}

// New returns the library of a session that has the given streams.
func New(machine *run.Machine, stdin io.Reader, stdout, stderr io.Writer) *Library {
	l := &Library{machine: machine, stdin: &input{reader: stdin}, stdout: newOutput(stdout), stderr: newOutput(stderr)}
	l.logger = log.New(l.stderr, "", log.LstdFlags)
	l.funcs = map[string]any{"os.Exit": l.exit, notation.ArrayPath + ".Try": try}
	l.addPrinting()
	l.addLogging()
	l.addGoroutines()
	l.addFlags()
	l.addInput()
	l.addLocks()
	l.addTasks()
	l.addRanks()
	l.addKernels()
	l.addRehearsal()
	machine.Serve(l)
	l.SetArgs([]string{"xrepl"})
	return l
}

// Stdout is the session's standard output.
func (l *Library) Stdout() io.Writer { return l.stdout }

// Stderr is the session's standard error.
func (l *Library) Stderr() io.Writer { return l.stderr }

// Flush passes on what was written to os.Stdout and os.Stderr.
func (l *Library) Flush() {
	l.stdout.flush()
	l.stderr.flush()
}

// Args returns os.Args.
func (l *Library) Args() []string { return l.args }

// SetArgs sets os.Args, and forgets the flags defined so far.
func (l *Library) SetArgs(args []string) {
	l.args = args
	l.resetFlags()
}

// Func returns the session's version of a function or method, if it has one.
func (l *Library) Func(fullName string) (reflect.Value, bool) {
	if wakes(fullName) {
		l.machine.ExpectWakes()
	}
	if function, ok := l.funcs[fullName]; ok {
		return reflect.ValueOf(function), true
	}
	switch pkg, name, _ := strings.Cut(fullName, "."); pkg {
	case "flag":
		return forward(&l.flags.commandLine, name)
	case "log":
		return forward(&l.logger, name)
	}
	return reflect.Value{}, false
}

// Methods returns the session's versions of the methods with a name, by the types of their receivers.
func (l *Library) Methods(name string) map[reflect.Type]reflect.Value {
	methods := map[reflect.Type]reflect.Value{}
	for fullName, function := range l.funcs {
		if strings.HasSuffix(fullName, ")."+name) {
			methods[reflect.TypeOf(function).In(0)] = reflect.ValueOf(function)
		}
	}
	return methods
}

// forward returns a function that calls a method of what a variable holds at the time.
func forward[T any](variable *T, name string) (reflect.Value, bool) {
	method := reflect.ValueOf(*variable).MethodByName(name)
	if !method.IsValid() {
		return method, false
	}
	return reflect.MakeFunc(method.Type(), func(in []reflect.Value) []reflect.Value {
		return Apply(reflect.ValueOf(*variable).MethodByName(name), in)
	}), true
}

// Apply calls a function whose variadic arguments come as one slice.
func Apply(function reflect.Value, in []reflect.Value) []reflect.Value {
	switch {
	case function.IsNil():
		panic(run.ErrNil)
	case function.Type().IsVariadic():
		return function.CallSlice(in)
	}
	return function.Call(in)
}

// Var returns the address of the session's version of a variable, if it has one.
func (l *Library) Var(fullName string) (reflect.Value, bool) {
	var address any
	switch fullName {
	case "os.Args":
		address = &l.args
	case "os.Stdin":
		address = l.stdin.variable()
	case "os.Stdout":
		address = l.stdout.variable()
	case "os.Stderr":
		address = l.stderr.variable()
	case "flag.CommandLine":
		address = &l.flags.commandLine
	case "flag.Usage":
		address = &l.flags.usage
	}
	return reflect.ValueOf(address), address != nil
}

func (l *Library) exit(code int) { l.machine.Abort(Exit(code)) }

func (l *Library) addPrinting() {
	out := l.stdout.current
	l.funcs["fmt.Print"] = func(a ...any) (int, error) { return fmt.Fprint(out(), a...) }
	l.funcs["fmt.Printf"] = func(format string, a ...any) (int, error) { return fmt.Fprintf(out(), format, a...) }
	l.funcs["fmt.Println"] = func(a ...any) (int, error) { return fmt.Fprintln(out(), a...) }
}

func (l *Library) addLogging() {
	fatal := func(logger *log.Logger, message string) {
		logger.Print(message)
		l.exit(1)
	}
	l.funcs["log.Default"] = func() *log.Logger { return l.logger }
	l.funcs["log.Fatal"] = func(a ...any) { fatal(l.logger, fmt.Sprint(a...)) }
	l.funcs["log.Fatalf"] = func(format string, a ...any) { fatal(l.logger, fmt.Sprintf(format, a...)) }
	l.funcs["log.Fatalln"] = func(a ...any) { fatal(l.logger, fmt.Sprintln(a...)) }
	l.funcs["(*log.Logger).Fatal"] = func(to *log.Logger, a ...any) { fatal(to, fmt.Sprint(a...)) }
	l.funcs["(*log.Logger).Fatalf"] = func(to *log.Logger, format string, a ...any) { fatal(to, fmt.Sprintf(format, a...)) }
	l.funcs["(*log.Logger).Fatalln"] = func(to *log.Logger, a ...any) { fatal(to, fmt.Sprintln(a...)) }
}
