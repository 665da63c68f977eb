package interp

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xrepl-go/xrepl/internal/shell"
)

// pathsLike returns the paths that go on from one that is being typed. Hidden files need their dot.
func pathsLike(typed string, expand func(string) string) []string {
	folder, name := filepath.Split(typed)
	entries, _ := os.ReadDir(expand(folder) + ".") // a folder that cannot be read offers nothing
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(name, ".") {
			names = append(names, entry.Name())
		}
	}
	paths := choose(0, name, names).Candidates
	for i, name := range paths {
		paths[i] = folder + name
		if info, err := os.Stat(expand(paths[i])); err == nil && info.IsDir() {
			paths[i] += "/"
		}
	}
	// Control characters in a name would be the terminal's to obey.
	return slices.DeleteFunc(paths, func(path string) bool { return strings.ContainsFunc(path, unicode.IsControl) })
}

// completeArgument completes the last word after an offset as a path, in the quoting that it was begun in.
func completeArgument(text string, from int) Completion {
	last := shell.Word{Start: len(text) - from}
	if words := shell.Scan(text[from:]); len(words) > 0 && words[len(words)-1].End == len(text)-from {
		last = words[len(words)-1]
	}
	paths := pathsLike(last.Text, shell.Home)
	if last.Text == "~" {
		paths = []string{"~/"}
	}
	for i, path := range paths {
		switch quote := string(last.Open); {
		case last.Open == 0 || strings.ContainsAny(path, quote+"$`\\"):
			paths[i] = shell.Escape(path)
		case strings.HasSuffix(path, "/"):
			paths[i] = quote + path
		default:
			paths[i] = quote + path + quote
		}
	}
	slices.Sort(paths)
	return Completion{Start: from + last.Start, Candidates: paths}
}

// completeString completes the content of an open string literal as a path. Go knows no ~.
func completeString(text string, start int) Completion {
	quote := text[start-1 : start]
	typed, err := strconv.Unquote(quote + text[start:] + quote)
	if err != nil {
		return Completion{Start: start}
	}
	paths := pathsLike(typed, func(path string) string { return path })
	for i, path := range paths {
		if quoted := strconv.Quote(path); quote == `"` {
			paths[i] = quoted[1 : len(quoted)-1]
		}
	}
	slices.Sort(paths)
	return Completion{Start: start, Candidates: paths}
}
