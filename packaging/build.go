package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"time"

	"github.com/xrepl-go/xrepl/internal/version"
)

const command = "./cmd/xrepl"

// build is what is made for one platform.
type build struct {
	system, architecture string // as GOOS and GOARCH name them
	date                 time.Time
	source               fs.FS // the module's root
	binary, notices      []byte
}

// goTool runs go for the platform, whatever the maintainer's own settings. Without cgo a Linux binary still loads
// CUDA, MPI and OpenBLAS at run time, through purego.
func (b *build) goTool(args ...string) (string, error) {
	tool := exec.Command("go", args...)
	tool.Env = append(os.Environ(), "GOOS="+b.system, "GOARCH="+b.architecture, "CGO_ENABLED=0",
		"GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-buildvcs=false")
	return output(tool)
}

func (b *build) compile() error {
	folder, err := os.MkdirTemp("", "xrepl-dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "xrepl")
	if _, err := b.goTool("build", "-trimpath", "-ldflags=-s -w", "-o", path, command); err != nil {
		return err
	}
	b.binary, err = os.ReadFile(path)
	return err
}

// pack adds the platform's packages, by their files' names.
func (b *build) pack(packages map[string][]byte) error {
	name := fmt.Sprintf("xrepl-%s-%s-%s", version.Number, b.system, b.architecture)
	files, err := b.archiveFiles(name + "/")
	if err != nil {
		return err
	}
	if b.system == "windows" {
		packages[name+".zip"], err = zipOf(files, b.date)
		return err
	}
	if packages[name+".tar.gz"], err = tarOf(files, b.date); err == nil && b.system == "linux" {
		packages[fmt.Sprintf("xrepl_%s_%s.deb", version.Number, b.architecture)], err = b.deb()
	}
	return err
}

// manual matches the pages of the manual, and the examples that they link to.
var manual = []string{"README.md", "CONTRIBUTING.md", "docs/*.md", "scripts/*", "internal/lessons/course/*.md"}

// manualIn returns the manual under a folder, laid out as in the source so that its links hold.
func (b *build) manualIn(folder string) (files []file, err error) {
	for _, pattern := range manual {
		within, _ := path.Split(pattern)
		copied, err := b.copies(pattern, folder+within)
		if err != nil {
			return nil, err
		}
		files = append(files, copied...)
	}
	return files, nil
}

// archiveFiles returns what an archive holds in its one folder.
func (b *build) archiveFiles(folder string) ([]file, error) {
	binary, sources := "xrepl.exe", [][2]string{{"LICENSE", ""}}
	if b.system != "windows" {
		binary, sources = "xrepl", append(sources, [2]string{"packaging/xrepl.1", ""}, [2]string{"packaging/completions/*", "completions/"})
	}
	files := []file{{folder + binary, executable, b.binary}, {folder + "NOTICES", readable, b.notices}}
	for _, source := range sources {
		copied, err := b.copies(source[0], folder+source[1])
		if err != nil {
			return nil, err
		}
		files = append(files, copied...)
	}
	pages, err := b.manualIn(folder)
	return append(files, pages...), err
}

// copies returns the module's files that match a pattern, each with a prefix before its own name.
func (b *build) copies(pattern, prefix string) (files []file, err error) {
	paths, _ := fs.Glob(b.source, pattern) // a malformed pattern matches nothing
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s; run this in the module's root", pattern)
	}
	for _, path := range paths {
		content, err := fs.ReadFile(b.source, path)
		if err != nil {
			return nil, err
		}
		files = append(files, file{prefix + filepath.Base(path), readable, content})
	}
	return files, nil
}
