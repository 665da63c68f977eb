package arrayfile

import (
	"io"
	"path/filepath"
	"testing"
)

func TestASaveLeavesTheDraftOfAnotherAlone(t *testing.T) {
	folder := t.TempDir()
	err := SaveContainer(filepath.Join(folder, "outer"), 0, func(w io.Writer) error {
		if _, err := w.Write(make([]byte, 1<<16)); err != nil {
			return err
		}
		return SaveContainer(filepath.Join(folder, "inner"), 0, func(io.Writer) error { return nil })
	})
	if err != nil {
		t.Error(err)
	}
}
