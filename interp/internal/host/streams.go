package host

import (
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	"github.com/xrepl-go/xrepl/internal/engine"
)

// output is a standard stream. os.Stdout has to be a file, so for a writer that is not one it is a
// spool, whose content goes to the writer before anything else does.
type output struct {
	mu      sync.Mutex
	writer  io.Writer
	spool   *os.File
	drained int64
	// file is os.Stdout, which the user may assign to; original is what it was at first.
	file, original *os.File
}

func newOutput(w io.Writer) *output {
	file, _ := w.(*os.File)
	return &output{writer: w, file: file, original: file}
}

func (o *output) Write(p []byte) (int, error) {
	if engine.Rehearsing() != nil {
		return len(p), nil
	}
	o.flush()
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.writer.Write(p)
}

func (o *output) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.spool != nil {
		n, _ := io.Copy(o.writer, io.NewSectionReader(o.spool, o.drained, math.MaxInt64-o.drained)) // the rest is tried again
		o.drained += n
	}
}

// current is where fmt.Print writes.
func (o *output) current() io.Writer {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.file != o.original {
		return o.file
	}
	return o
}

// swap makes a file os.Stdout, and returns the one that was.
func (o *output) swap(file *os.File) (old *os.File) {
	o.mu.Lock()
	defer o.mu.Unlock()
	old, o.file = o.file, file
	return old
}

func (o *output) variable() **os.File {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.original == nil {
		spool, err := os.CreateTemp("", "xrepl-output-")
		if err != nil {
			panic(fmt.Errorf("no file for a standard stream: %w", err))
		}
		_ = os.Remove(spool.Name()) // Windows keeps an open file
		o.spool, o.file, o.original = spool, spool, spool
	}
	return &o.file
}
