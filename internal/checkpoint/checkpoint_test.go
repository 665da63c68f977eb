package checkpoint

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/xarray"
)

func TestMain(m *testing.M) {
	if err := engine.Configure("cpu:2", 8<<20); err != nil {
		panic(err)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample returns a checkpoint of a view, of a partial array, and of one of its contributions.
func sample(t *testing.T) (path string, data []byte) {
	a := xarray.Arange(6)
	sum := a.Sum()
	path = filepath.Join(t.TempDir(), "state")
	must(t, Write(t.Context(), path, &Contents{Arrays: []*engine.Array{(*engine.Array)(a.Slice("1::2")), (*engine.Array)(sum), (*engine.Array)(sum.Block(1))}}))
	data, err := os.ReadFile(path)
	must(t, err)
	return path, data
}

func readBytes(t *testing.T, path string, data []byte) error {
	must(t, os.WriteFile(path, data, 0o600))
	loaded, err := Read(t.Context(), path)
	if err == nil {
		loaded.Discard()
	}
	return err
}

func TestEveryFlippedBitAndEveryCutIsRefused(t *testing.T) {
	_, data := sample(t)
	open := func(data []byte) error {
		_, err := openArchive(t.Context(), io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
		return err
	}
	must(t, open(data))
	for at := range data {
		if open(data[:at]) == nil {
			t.Fatalf("the first %d bytes pass", at)
		}
		for bit := range 8 {
			data[at] ^= 1 << bit
			if open(data) == nil {
				t.Fatalf("bit %d of byte %d may flip", bit, at)
			}
			data[at] ^= 1 << bit
		}
	}
}

// resealed returns a checkpoint with another manifest, and a checksum that is right.
func resealed(t *testing.T, data []byte, change func(manifest string) string) []byte {
	old, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	var file bytes.Buffer
	w := newArchiveWriter(t.Context(), &file)
	for _, m := range old.File {
		content, err := archive{m.Name: m}.bytes(m.Name, maxManifestBytes)
		must(t, err)
		if m.Name == manifestMember {
			content = []byte(change(string(content)))
		}
		_, err = w.begin(m.Name, content)
		must(t, err)
	}
	must(t, w.finish())
	return file.Bytes()
}

func TestAnAbsurdManifestIsRefusedWithItsCause(t *testing.T) {
	path, data := sample(t)
	for _, c := range []struct{ old, new, want string }{
		{`"version":1`, `"version":2,"arrays":"of another kind"`, "version 2 of the format.*install a newer xrepl"},
		{`"version":1`, `"version":0`, "no version"},
		{`"version":1`, `"x":` + strings.Repeat("[", 1e6), "max depth"},
		{`"shape":[6]`, `"shape":[1000000000000000]`, `is not the int64\[10+\]`},
		{`"shape":[6]`, `"shape":[7]`, `is not the int64\[7\]`},
		{`"shape":[6]`, `"shape":[-6]`, "negative"},
		{`"devices":2`, `"devices":2000000000`, "absurd"},
		{`"int64"`, `"int128"`, "no dtype"},
		{`"rule":"split"`, `"rule":"blocks"`, "no layout"},
		{`"xrepl/0.npy"`, `"../x"`, "lacks the member"},
		{`"step":2`, `"step":3`, "reaches outside"},
		{`"storage":0`, `"storage":9`, "no storage 9"},
		{`"xrepl/1-0.npy",`, ``, "do not fit"},
	} {
		err := readBytes(t, path, resealed(t, data, func(text string) string { return strings.Replace(text, c.old, c.new, 1) }))
		if err == nil || !regexp.MustCompile(c.want).MatchString(err.Error()) {
			t.Errorf("with %.40s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestAManifestPastTheLimitIsNeitherWrittenNorRead(t *testing.T) {
	path, data := sample(t)
	long := strings.Repeat(" ", 64<<20)
	writing := Write(t.Context(), path, &Contents{Program: Program{Written: map[string]Declaration{"f": {Code: long}}}})
	if now, _ := os.ReadFile(path); !bytes.Equal(now, data) {
		t.Error("the old checkpoint has changed")
	}
	for _, err := range []error{writing, readBytes(t, path, resealed(t, data, func(text string) string { return text + long }))} {
		if err == nil || !strings.Contains(err.Error(), "the limit is 64 MiB") {
			t.Errorf("got %v", err)
		}
	}
}

func TestNoNumberInAManifestLeadsOutsideAnArray(t *testing.T) {
	path, data := sample(t)
	var text string
	resealed(t, data, func(manifest string) string { text = manifest; return manifest })
	for _, at := range regexp.MustCompile(`\d+`).FindAllStringIndex(text, -1) {
		for _, number := range []string{"0", "3", "-1", "-9223372036854775808", "9223372036854775807"} {
			must(t, os.WriteFile(path, resealed(t, data, func(string) string { return text[:at[0]] + number + text[at[1]:] }), 0o600))
			if loaded, err := Read(t.Context(), path); err == nil {
				for _, a := range loaded.Arrays {
					if err := xarray.Try(func() { (*xarray.Array)(a).Ints() }); err != nil {
						t.Errorf("with %s after %s: %v", number, text[:at[0]], err)
					}
				}
			}
		}
	}
}

func TestAnInterruptedWriteLeavesTheOldFileAlone(t *testing.T) {
	path, old := sample(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := Write(ctx, path, &Contents{Arrays: []*engine.Array{(*engine.Array)(xarray.Ones(1 << 16))}})
	now, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, context.Canceled) || errors.Is(err, ErrUnreadable) || !bytes.Equal(now, old) || len(files) != 1 {
		t.Errorf("got the error %v and the files %v", err, files)
	}
}
