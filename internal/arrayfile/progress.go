package arrayfile

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// ErrInterrupted is the cause of a load or a save that Interrupt has stopped.
var ErrInterrupted = errors.New("interrupted")

// Bar shows how far a load or a save has come. Its methods are called one at a time, and none after Close.
type Bar interface {
	Show(done, total int64)
	Close()
}

// jobs are the loads and saves under way. Its lock guards their fields too.
var jobs = struct {
	sync.Mutex
	running map[*job]bool
	delay   time.Duration
	newBar  func(label string) Bar
	bar     Bar
	shown   *job // whose bar that is; a terminal has room for one
}{running: map[*job]bool{}}

// ShowProgress gives a bar to loads and saves that last longer than delay. A nil newBar gives none.
func ShowProgress(delay time.Duration, newBar func(label string) Bar) {
	jobs.Lock()
	defer jobs.Unlock()
	jobs.delay, jobs.newBar = delay, newBar
}

// Interrupt makes the loads and saves that are under way fail. When it returns, their bar and their unfinished
// files are gone, so the process may exit without waiting for them.
func Interrupt() {
	jobs.Lock()
	defer jobs.Unlock()
	for j := range jobs.running {
		j.retire()
	}
}

// job is one load or save.
type job struct {
	label       string
	began       time.Time
	done, total int64  // bytes
	draft       string // the path of its unfinished file, if it has one
}

func begin(verb, path string, total int64) *job {
	j := &job{label: verb + " " + filepath.Base(path), began: time.Now(), total: total}
	jobs.Lock()
	defer jobs.Unlock()
	jobs.running[j] = true
	return j
}

// unlessInterrupted runs a step that an interrupt comes either before or after.
func (j *job) unlessInterrupted(step func() error) error {
	jobs.Lock()
	defer jobs.Unlock()
	if !jobs.running[j] {
		return ErrInterrupted
	}
	return step()
}

func (j *job) advance(bytes int) error {
	return j.unlessInterrupted(func() error {
		j.done += int64(bytes)
		if jobs.shown == nil && jobs.newBar != nil && time.Since(j.began) >= jobs.delay {
			jobs.shown, jobs.bar = j, jobs.newBar(j.label)
		}
		if jobs.shown == j {
			jobs.bar.Show(min(j.done, j.total), j.total)
		}
		return nil
	})
}

// extend adds bytes that are read a second time.
func (j *job) extend(bytes int64) {
	jobs.Lock()
	defer jobs.Unlock()
	j.total += bytes
}

func (j *job) end() {
	jobs.Lock()
	defer jobs.Unlock()
	j.retire()
}

func (j *job) retire() {
	delete(jobs.running, j)
	if jobs.shown == j {
		jobs.bar.Close()
		jobs.shown, jobs.bar = nil, nil
	}
	if j.draft != "" {
		_ = os.Remove(j.draft) // Windows refuses while it is open, and end tries again
	}
}
