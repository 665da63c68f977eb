package job

import (
	"errors"
	"sync"
)

// process is what this program knows of its job.
var process struct {
	sync.Mutex
	job      *Job
	launcher []string
	tell     func(loss error)
}

// UseLauncher says how to start the job when it is needed. If a rank dies, tell is called, once.
func UseLauncher(words []string, tell func(loss error)) error {
	process.Lock()
	defer process.Unlock()
	if process.job != nil {
		return errors.New("a launcher has started this xrepl already; leave out either that or --mpi")
	}
	process.launcher, process.tell = words, tell
	return nil
}

// Wanted says whether this program has a job, or is to start one.
func Wanted() bool {
	process.Lock()
	defer process.Unlock()
	return process.job != nil || process.launcher != nil
}

// Start returns the job that is Wanted, which it starts if need be.
func Start() (j *Job, err error) {
	process.Lock()
	defer process.Unlock()
	if process.job == nil {
		process.job, err = launch(process.launcher, process.tell)
	}
	return process.job, err
}

// End ends a job that this program has started, and waits for its processes. It returns the loss of a rank, if there was one.
// A job that is still starting ends with the program.
func End() error {
	if !process.TryLock() {
		return nil
	}
	defer process.Unlock()
	if j := process.job; j != nil && j.launcher != nil {
		return j.close()
	}
	return nil
}
