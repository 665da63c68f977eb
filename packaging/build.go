package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

// archiveFiles returns what an archive holds in its one folder.
func (b *build) archiveFiles(folder string) ([]file, error) {
	binary, sources := "xrepl.exe", []string{"LICENSE"}
	if b.system != "windows" {
		binary, sources = "xrepl", append(sources, "packaging/xrepl.1", "packaging/completions/*")
	}
	copied, err := b.copies(append(sources, manual...), folder)
	return append([]file{{folder + binary, executable, b.binary}, {folder + "NOTICES", readable, b.notices}}, copied...), err
}

// copies returns the module's files that match some patterns. They lie under a folder as they do in the source, so that
// the manual's links hold; those of this package move up a level.
func (b *build) copies(patterns []string, folder string) (files []file, err error) {
	for _, pattern := range patterns {
		paths, _ := fs.Glob(b.source, pattern) // a malformed pattern matches nothing
		if len(paths) == 0 {
			return nil, fmt.Errorf("no file matches %s; run this in the module's root", pattern)
		}
		for _, path := range paths {
			content, err := fs.ReadFile(b.source, path)
			if err != nil {
				return nil, err
			}
			files = append(files, file{folder + strings.TrimPrefix(path, "packaging/"), readable, content})
		}
	}
	return files, nil
}
