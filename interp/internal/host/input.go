package host

import (
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// input is standard input. For a reader that is not a file, os.Stdin is a pipe that it is copied to. An asker must
// not be read ahead, so its pipe stays empty, and patient reads from the asker instead.
type input struct {
	reader io.Reader
	file   *os.File
	pipe   *os.File
}

func (in *input) current() io.Reader {
	if in.file != nil {
		return in.file
	}
	return in.reader
}

func (in *input) variable() **os.File {
	if in.file == nil {
		in.file, _ = in.reader.(*os.File)
	}
	if in.file == nil {
		r, w, err := os.Pipe()
		if err != nil {
			panic(fmt.Errorf("no file for standard input: %w", err))
		}
		go func() {
			if _, asks := in.reader.(*asker); !asks {
				_, _ = io.Copy(w, in.reader) // a failure reads as the end of input
			}
			_ = w.Close()
		}()
		in.file, in.pipe = r, r
	}
	return &in.file
}

// patientReader reads only once there is input. A read that a stop left behind would take the next
// line from the prompt.
type patientReader struct {
	file    *os.File
	machine *run.Machine
}

func (r patientReader) Read(p []byte) (int, error) {
	for len(p) > 0 && !readable(r.file) {
		r.machine.Tick()
	}
	return r.file.Read(p)
}

// patient returns standard input as a reader that a stop ends, and any other reader as it is.
func (l *Library) patient(r io.Reader) io.Reader {
	if asking, ok := l.stdin.reader.(*asker); ok && l.stdin.pipe != nil && r == l.stdin.pipe {
		return asking
	}
	if file, ok := r.(*os.File); ok && file != nil && (r == l.stdin.reader || file == l.stdin.file) {
		l.cut("a read of standard input")
		return patientReader{file, l.machine}
	}
	return r
}

// ReadLine returns the next line of standard input, and takes nothing after it. It shows the prompt only to a terminal.
func (l *Library) ReadLine(ctx context.Context, prompt string) (string, error) {
	in := l.stdin.current()
	file, _ := in.(*os.File)
	if file != nil && isTerminal(file) {
		fmt.Fprint(l.stderr, prompt)
	}
	var line []byte
	for next := make([]byte, 1); len(line) < maxLineBytes; line = append(line, next[0]) {
		for file != nil && !readable(file) {
			if ctx.Err() != nil {
				return "", context.Cause(ctx)
			}
		}
		if _, err := io.ReadFull(in, next); err != nil && line == nil {
			return "", err
		} else if err != nil || next[0] == '\n' {
			return strings.TrimSuffix(string(line), "\r"), nil
		}
	}
	return "", fmt.Errorf("a line of standard input is longer than the limit of %d bytes", maxLineBytes)
}

const maxLineBytes = 64 << 10

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (l *Library) addInput() {
	in := func() io.Reader { return l.patient(l.stdin.current()) }
	l.funcs["fmt.Scan"] = func(a ...any) (int, error) { return fmt.Fscan(in(), a...) }
	l.funcs["fmt.Scanf"] = func(format string, a ...any) (int, error) { return fmt.Fscanf(in(), format, a...) }
	l.funcs["fmt.Scanln"] = func(a ...any) (int, error) { return fmt.Fscanln(in(), a...) }
	l.funcs["(*os.File).Read"] = func(file *os.File, p []byte) (int, error) { return l.patient(file).Read(p) }
}

// Patient returns a compiled function such that, given standard input as an io.Reader, it can be stopped.
func (l *Library) Patient(function reflect.Value) reflect.Value {
	t := function.Type()
	at := slices.Index(slices.Collect(t.Ins()), reflect.TypeFor[io.Reader]())
	if at < 0 {
		return function
	}
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		if file, ok := in[at].Interface().(*os.File); ok {
			in[at] = reflect.ValueOf(l.patient(file))
		}
		return Apply(function, in)
	})
}
