package arrayfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace has write fill a new file beside path, and then renames it to path.
// A file that is there keeps its permissions, and a symbolic link keeps pointing at it.
func Replace(path string, write func(io.Writer) error) error {
	j := begin("Saving", path, 0)
	defer j.end()
	return j.replace(path, func(_ *os.File, buffered *bufio.Writer) error { return write(buffered) })
}

// replace leaves an unfinished file for the job's end to remove.
func (j *job) replace(path string, write func(draft *os.File, buffered *bufio.Writer) error) error {
	path, err := linkTarget(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return errNotRegular
	}
	draft, err := j.createDraft(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer draft.Close()
	defer claim(draft.Name())()
	permit := func(more fs.FileMode) error {
		if exists {
			if err := draft.Chmod(old.Mode().Perm() | more); !errors.Is(err, errors.ErrUnsupported) {
				return err
			}
		}
		return nil
	}
	if err := permit(0o600); err != nil { // ranks open it by its name
		return err
	}
	buffered := bufio.NewWriter(draft)
	if err := write(draft, buffered); err != nil {
		return err
	}
	if err := errors.Join(buffered.Flush(), permit(0), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := j.unlessInterrupted(func() error { return os.Rename(draft.Name(), path) }); err != nil {
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

// linkTarget follows symbolic links to the file that a path names, which need not exist yet.
func linkTarget(path string) (string, error) {
	const maxLinks = 40 // as in Linux
	for range maxLinks {
		folder, name := filepath.Split(path)
		target, err := os.Readlink(path)
		if err != nil { // it is no link
			if resolved, err := filepath.EvalSymlinks(folder + "."); err == nil {
				path = filepath.Join(resolved, name)
			}
			return path, nil
		}
		if path = target; !filepath.IsAbs(target) {
			path = folder + target // Join would resolve .. without regard to links
		}
	}
	return "", errors.New("its symbolic links form a loop")
}

// syncFolder makes a rename outlast a power cut, on the systems that can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = errors.Join(folder.Sync(), folder.Close())
	}
}
