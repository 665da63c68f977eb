//go:build unix

package editor

import (
	"errors"
	"os"
	"os/signal"
	"time"

	"github.com/chzyer/readline"
	"golang.org/x/sys/unix"
)

// signalDelay is how long a signal that the process sends itself may take to act. One that is ignored never does.
const signalDelay = time.Second

var watchedSignals = []os.Signal{unix.SIGWINCH, unix.SIGCONT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT}

type tty struct{ *os.File }

// ready uses select, since macOS cannot poll a terminal.
func (t tty) ready(within time.Duration) bool {
	fd := int(t.Fd())
	for {
		var readable unix.FdSet
		readable.Set(fd)
		timeout := unix.NsecToTimeval(within.Nanoseconds())
		if n, err := unix.Select(fd+1, &readable, nil, nil, &timeout); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

func makeRaw(fd int) error {
	_, err := readline.MakeRaw(fd)
	return err
}

func watch(signals chan<- os.Signal) { signal.Notify(signals, watchedSignals...) }

func (e *Editor) handle(received os.Signal) {
	switch received {
	case unix.SIGWINCH: // the next frame is drawn at the new size
	case unix.SIGCONT: // after a stop from outside, a shell has had the terminal
		e.screen.forget("\r\n")
		_ = e.acquire() // a terminal that has gone ends the input
	default:
		e.finish("")
		e.raise(os.Getpid(), received.(unix.Signal))
	}
}

// suspend stops the whole process group, as the terminal does for Ctrl-Z.
func (e *Editor) suspend() { e.raise(0, unix.SIGTSTP) }

// raise lets a signal act with the terminal's modes restored, and takes the terminal again if the process goes on.
func (e *Editor) raise(pid int, sent unix.Signal) {
	e.release()
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, unix.SIGCONT)
	if unix.Kill(pid, sent) == nil {
		select {
		case <-resumed:
		case <-time.After(signalDelay):
		}
	}
	signal.Stop(resumed)
	_ = e.acquire() // a terminal that has gone ends the input
}
