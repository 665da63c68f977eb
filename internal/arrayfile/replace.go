package arrayfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Replace has write fill a new file beside path, and then renames it to path.
// A file that is there keeps its permissions, and a symbolic link keeps pointing at it.
func Replace(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return errNotRegular
	}
	// os.CreateTemp would ignore the umask, and hide the file from other users.
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".xrepl-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if exists {
		if err := draft.Chmod(old.Mode().Perm()); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	buffered := bufio.NewWriter(draft)
	if err := write(buffered); err != nil {
		return err
	}
	if err := errors.Join(buffered.Flush(), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
