package editor

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

// Windows has no signals for a new size or for job control. A new size shows at the next key.
var watchedSignals []os.Signal

type tty struct{ *os.File }

// ready never finds text that was typed ahead: the release of Enter also waits in a console, and is no text.
func (t tty) ready(within time.Duration) bool {
	if within == 0 {
		return false
	}
	event, err := windows.WaitForSingleObject(windows.Handle(t.Fd()), uint32(within.Milliseconds()))
	return err == nil && event == windows.WAIT_OBJECT_0
}

// makeRaw also asks for keys as escape sequences, which readline's raw mode does not.
func makeRaw(fd int) error {
	_, err := term.MakeRaw(fd)
	return err
}

func watch(chan<- os.Signal)     {}
func (*Editor) handle(os.Signal) {}
func (*Editor) suspend()         {}
