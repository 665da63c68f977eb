package arrayfile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// A draft is a file that is still being written, under a hidden name. Its writer holds a lock on it, so one without
// a lock was left by a process that was killed. Windows needs no lock, since it refuses to remove an open file.

const draftPrefix = ".xrepl-"

var draftName = regexp.MustCompile(`^` + regexp.QuoteMeta(draftPrefix) + `[A-Z2-7]{26,}$`)

func (j *job) createDraft(folder string) (draft *os.File, err error) {
	err = j.unlessInterrupted(func() (err error) {
		// os.CreateTemp would ignore the umask, and hide the file from other users.
		j.draft = filepath.Join(folder, draftPrefix+rand.Text())
		draft, err = os.OpenFile(j.draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	return draft, err
}

// claim locks a draft, if its file system has locks.
func claim(path string) (release func()) {
	release, _ = tryClaim(path)
	return release
}

func tryClaim(path string) (release func(), free bool) {
	if runtime.GOOS == "windows" {
		return func() {}, true
	}
	lock := flock.New(path, flock.SetFlag(os.O_WRONLY))
	free, _ = lock.TryLock()
	return func() { _ = lock.Close() }, free
}

// removeAbandoned removes the drafts beside a file that nobody is writing.
func removeAbandoned(path string) {
	if target, err := linkTarget(path); err == nil {
		path = target
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // the save itself reports a folder that is amiss
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !draftName.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err != nil || info.Size() == 0 && time.Since(info.ModTime()) < time.Minute {
			continue // its writer may be about to lock it
		}
		draft := filepath.Join(filepath.Dir(path), entry.Name())
		release, free := tryClaim(draft)
		if free {
			_ = os.Remove(draft)
		}
		release()
	}
}
