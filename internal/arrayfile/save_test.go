package arrayfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestAFailedSaveLeavesOnlyTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.npy")
	if err := saveOne(path, kernel.Uint8, []int{2}, writing([]byte{1, 2})); err != nil {
		t.Fatal(err)
	}
	old := must(os.ReadFile(path))
	for want, err := range map[string]error{
		"device lost":      saveOne(path, kernel.Uint8, []int{2}, func(io.Writer) error { return errors.New("device lost") }),
		"but 1 were given": saveOne(path, kernel.Uint8, []int{2}, writing([]byte{1})),
		".safetensors":     saveOne(path, kernel.BFloat16, []int{1}, writing([]byte{1, 2})),
		"no extension":     saveOne(filepath.Join(folder, "a"), kernel.Uint8, nil, writing([]byte{1})),
	} {
		wantError(t, err, want)
	}
	if !bytes.Equal(must(os.ReadFile(path)), old) || len(must(os.ReadDir(folder))) != 1 {
		t.Errorf("the folder has changed: %v", must(os.ReadDir(folder)))
	}
}

func TestSaveKeepsPermissionsAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	t.Chdir(t.TempDir())
	err := errors.Join(os.WriteFile("usual", nil, 0o666), os.WriteFile("private.npy", nil, 0o600), os.Symlink("private.npy", "link.npy"),
		saveOne("link.npy", kernel.Uint8, nil, writing([]byte{1})), saveOne("new.npy", kernel.Uint8, nil, writing([]byte{1})))
	if err != nil {
		t.Fatal(err)
	}
	if private := must(os.Stat("private.npy")); private.Mode() != 0o600 || private.Size() == 0 {
		t.Errorf("the link's target has mode %v and %d bytes", private.Mode(), private.Size())
	}
	if got, want := must(os.Stat("new.npy")).Mode(), must(os.Stat("usual")).Mode(); got != want {
		t.Errorf("a new file has mode %v, want %v", got, want)
	}
}

func TestSavingFollowsALinkToAFileThatIsYetToBe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows makes symbolic links only with a privilege")
	}
	t.Chdir(t.TempDir())
	save := func(path string) error { return saveOne(path, kernel.Uint8, nil, writing([]byte{1})) }
	err := errors.Join(os.Mkdir("disk", 0o700), os.Symlink("disk/next.npy", "link.npy"), os.Symlink("real.npy", "disk/next.npy"),
		os.Symlink("loop.npy", "loop.npy"), os.Symlink("unmounted/real.npy", "astray.npy"), save("link.npy"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat("disk/real.npy"); err != nil {
		t.Error(err)
	}
	if save("loop.npy") == nil || save("astray.npy") == nil {
		t.Error("a link that leads nowhere has been replaced")
	}
}
