package terminal_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/xrepl-go/xrepl/internal/terminal"
	"github.com/xrepl-go/xrepl/interp"
)

func TestAPanicAfterTheLastPipedCellSetsTheStatus(t *testing.T) {
	pipe := func() (r, w *os.File) {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = r.Close(), w.Close() })
		return r, w
	}
	in, cells := pipe()
	printed, out := pipe()
	ended := make(chan error, 1)
	go func() { ended <- terminal.Console{In: in, Out: out, Err: out}.RunPiped() }()

	fmt.Fprintln(cells, "go func() { time.Sleep(50 * time.Millisecond); panic(`bad`) }()")
	if line, err := bufio.NewReader(printed).ReadString('\n'); line != "In[1]:1: panic: bad\n" {
		t.Errorf("printed %q, %v", line, err)
	}
	if err := cells.Close(); err != nil {
		t.Fatal(err)
	}
	if exit, ok := errors.AsType[*interp.ExitError](<-ended); !ok || exit.Code != 1 {
		t.Errorf("got %v, want exit status 1", exit)
	}
}
