package main

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/xrepl-go/xrepl/internal/job"
	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/internal/terminal"
)

// lossGrace is how long a script has to meet the loss of a rank at one of its own lines.
const lossGrace = time.Second

// launcherFlag is the words of --mpi. It is a flag.Value.
type launcherFlag struct {
	text  string
	words []string
}

func (l *launcherFlag) String() string { return l.text }

func (l *launcherFlag) Set(text string) (err error) {
	l.text = text
	if l.words, err = shell.Split(text); err == nil && (len(l.words) == 0 || l.words[0] == "" || l.words[0][0] == '-') {
		err = errors.New(`name a launcher, such as "mpirun -n 4"`)
	}
	return err
}

// withJob runs a command whose devices are served by the job that --mpi starts, and ends that job.
func withJob(next command) command {
	return func(c terminal.Console, in invocation) error {
		var ending sync.Mutex
		tell := func(loss error) {
			if in.command == promptCommand || in.command == "jupyter" { // what is not on the devices lives on
				c.Interject(fmt.Errorf("xrepl: %w; leave xrepl and start it again", loss))
				return
			}
			time.AfterFunc(lossGrace, func() {
				ending.Lock()
				c.Report(fmt.Errorf("xrepl: %w", loss))
				_ = job.End() // which returns that loss
				os.Exit(statusError)
			})
		}
		if err := job.UseLauncher(in.launcher.words, tell); err != nil {
			return fmt.Errorf("xrepl: %w", err)
		}
		err := next(c, in)
		ending.Lock()
		if loss := job.End(); loss != nil && statusOf(err) == 0 {
			return fmt.Errorf("xrepl: %w", loss)
		}
		return err
	}
}
