package host

import (
	"io"
	"sync"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// An asker is a standard input that gets each line from the front end.
type asker struct {
	machine *run.Machine
	ask     func() (string, error)
	mu      sync.Mutex
	unread  []byte
}

// Asking returns a standard input that asks for a line only when one is read. An interrupt must make ask return.
func Asking(machine *run.Machine, ask func() (line string, err error)) io.Reader {
	return &asker{machine: machine, ask: ask}
}

func (a *asker) Read(p []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.machine.Tick()
	if len(a.unread) == 0 && len(p) > 0 {
		line, err := a.ask()
		if a.machine.Tick(); err != nil {
			return 0, err
		}
		a.unread = []byte(line + "\n")
	}
	n := copy(p, a.unread)
	a.unread = a.unread[n:]
	return n, nil
}
