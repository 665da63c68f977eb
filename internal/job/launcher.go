package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/xrepl-go/xrepl/internal/mpi"
)

// launcherTime is how long the launcher gets to end by itself, and then again to obey SIGTERM.
const launcherTime = 3 * time.Second

// launcher is the process that starts the ranks.
type launcher struct {
	cmd   *exec.Cmd
	ended <-chan struct{}
	cut   func() // ends what is left of its process group

	unfinished []byte        // the last line of its output, so far
	complaint  error         // of the first rank that could not start
	complained chan struct{} // closed at the complaint, since a launcher may leave the other ranks waiting
	joined     atomic.Bool   // the job has started, so later complaints are passed on like any output
	dismissed  atomic.Bool   // it has been told to end, and what it says about that is dropped
}

func launch(words []string, tell func(error)) (*Job, error) {
	if runtime.GOOS != "linux" {
		return nil, mpi.ErrSystem
	}
	d, err := openDoor()
	if err != nil {
		return nil, err
	}
	defer d.close()
	l, err := startLauncher(words, d.invitation)
	if err != nil {
		return nil, fmt.Errorf("cannot start the launcher %s: %w; install Open MPI or MPICH, and put its bin folder on the PATH "+
			"or give --mpi the whole path", words[0], cmp.Or(errors.Unwrap(err), err))
	}
	var c caller
	select { // no time limit, since a job may wait in a queue
	case c = <-d.callers:
	case <-l.complained:
		l.stop(0)
		return nil, l.complaint
	case <-l.ended:
		l.stop(0)
		return nil, cmp.Or(l.complaint, fmt.Errorf("the launcher %s ended with %v before the job had started; "+
			"see its output, try it with a program such as hostname, and set %s to its own libmpi.so", words[0], l.cmd.ProcessState, mpi.LibraryVariable))
	}
	j, err := join(c.Conn, d, asksToPin(words), func(loss error) {
		l.stop(verdictTime) // first, so that its last words do not fall into the next prompt
		tell(loss)
	})
	if err != nil {
		l.stop(launcherTime)
		return nil, cmp.Or(l.complaint, err)
	}
	j.launcher = l
	l.joined.Store(true)
	return j, nil
}

func startLauncher(words []string, i invitation) (*launcher, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	l := &launcher{cmd: exec.Command(words[0], slices.Concat(words[1:], []string{program, rankArgument})...)}
	l.complained = make(chan struct{})
	l.cmd.Stdout, l.cmd.Stderr, l.cmd.WaitDelay = l, l, time.Second
	input, err := l.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if l.ended, err = startApart(l.cmd); err != nil {
		return nil, err
	}
	l.cut = tether(l.cmd.Process.Pid)
	_ = json.NewEncoder(input).Encode(i) // fails if the launcher has ended, which the caller sees
	return l, nil
}

// Write passes the launcher's output on to standard error, except for the complaints of ranks that cannot start.
func (l *launcher) Write(output []byte) (int, error) {
	l.unfinished = append(l.unfinished, output...)
	whole := bytes.LastIndexByte(l.unfinished, '\n') + 1
	for line := range bytes.Lines(l.unfinished[:whole]) {
		switch _, complaint, found := bytes.Cut(line, []byte("xrepl: ")); {
		case l.dismissed.Load(), l.complaint != nil:
		case found && !l.joined.Load():
			l.complaint = errors.New(string(bytes.TrimSpace(complaint)))
			if bytes.Contains(complaint, []byte(rankArgument[1:])) { // an unknown flag
				l.complaint = errors.New("a rank runs an older version of xrepl; " + sameBinary)
			}
			close(l.complained)
		default:
			fmt.Fprintf(os.Stderr, "%s", line)
		}
	}
	l.unfinished = l.unfinished[whole:]
	return len(output), nil
}

// stop waits for the launcher to end, and after some time sees to it that it does.
func (l *launcher) stop(patience time.Duration) {
	defer l.cut()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-l.ended:
			return
		case <-time.After(patience):
			patience = launcherTime
			l.dismissed.Store(true)
			signalGroup(l.cmd.Process.Pid, signal)
		}
	}
	<-l.ended
}
