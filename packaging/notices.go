package main

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// noticePatterns match a module's licence and what goes with it. The last two are gonum's borrowed code and the plots' font.
var noticePatterns = []string{"LICEN[CS]E*", "COPYING*", "NOTICE*", "PATENTS", "THIRD_PARTY_LICENSES/*", "font/gofont/ttfs/README"}

// gatherNotices collects the licences of Go and of each module that is linked into the binary.
func (b *build) gatherNotices() error {
	const eachModule = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	modules, err := b.goTool("list", "-deps", "-f", eachModule, command)
	if err != nil {
		return err
	}
	root, err := b.goTool("env", "GOROOT")
	if err != nil {
		return err
	}
	b.notices = []byte("xrepl's binary contains the following software, each under its own terms.\n")
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq("Go\t"+root+"\n"+modules, "\n"))) {
		name, folder, _ := strings.Cut(line, "\t")
		text, err := noticesOf(name, os.DirFS(folder))
		if err != nil {
			return err
		}
		b.notices = append(b.notices, text...)
	}
	return nil
}

func noticesOf(name string, module fs.FS) (text []byte, err error) {
	for _, pattern := range noticePatterns {
		paths, _ := fs.Glob(module, pattern) // it fails only for a malformed pattern
		for _, path := range paths {
			content, err := fs.ReadFile(module, path)
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n======== %s: %s\n\n%s", name, path, content)
		}
	}
	if text == nil {
		return nil, fmt.Errorf("%s has no licence in any of %v", name, noticePatterns)
	}
	return text, nil
}
