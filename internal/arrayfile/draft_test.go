package arrayfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// The outer save could not rename its draft if the inner one had removed it.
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

func TestASaveRemovesOnlyAbandonedDrafts(t *testing.T) {
	t.Chdir(t.TempDir())
	draft := func(letter string) string { return draftPrefix + strings.Repeat(letter, 26) }
	written, longEmpty, justMade, usersOwn := draft("A"), draft("B"), draft("C"), draftPrefix+"notes"
	longAgo := time.Now().Add(-time.Hour)
	err := errors.Join(
		os.WriteFile(written, []byte("x"), 0o600), os.WriteFile(usersOwn, []byte("x"), 0o600), os.WriteFile(justMade, nil, 0o600),
		os.WriteFile(longEmpty, nil, 0o600), os.Chtimes(longEmpty, longAgo, longAgo), SaveContainer("saved", 0, writing(nil)))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := must(filepath.Glob("*")), []string{justMade, usersOwn, "saved"}; !slices.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}
