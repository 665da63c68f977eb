package lessons

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

const maxFileBytes = 256 << 10

//go:embed course
var builtIn embed.FS

// Course is the lessons of one folder, in order.
type Course struct {
	folder  string // absolute; empty for the built-in ones
	lessons []*lesson
	chosen  *lesson // nil unless one was named
}

// Open returns the course that the words of a command line name: [FOLDER] [NAME], or one .md file.
func Open(words []string) (c *Course, err error) {
	if len(words) > 0 && namesPath(words[0]) {
		c, err = openPath(words[0])
		words = words[1:]
	} else {
		files, _ := fs.Sub(builtIn, "course") // the name is valid
		c, err = load(files, "", "")
	}
	if err == nil && len(words) > 0 {
		c.chosen, err = c.find(strings.Join(words, " "))
	}
	return c, err
}

// namesPath reports whether a word is no lesson's name. A folder without lessons does not hide one.
func namesPath(word string) bool {
	names, _ := lessonFiles(os.DirFS(word))
	return len(names) > 0 || strings.ContainsAny(word, `./\`)
}

func openPath(name string) (*Course, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", name, errors.Unwrap(err))
	}
	folder, only := name, ""
	if !info.IsDir() {
		folder, only = filepath.Dir(name), filepath.Base(name)
	}
	c, err := load(os.DirFS(folder), folder, only)
	if err != nil {
		return nil, err
	}
	if folder, err = filepath.Abs(folder); err == nil {
		c.folder, err = filepath.EvalSymlinks(folder)
	}
	return c, err
}

var leadingNumber = regexp.MustCompile(`^(\d+)[-_. ]+`)

func lessonFiles(files fs.FS) (names []string, err error) {
	entries, err := fs.ReadDir(files, ".")
	for _, entry := range entries {
		if name := strings.ToLower(entry.Name()); path.Ext(name) == ".md" && name != "readme.md" && name[0] != '.' && !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	number := func(name string) int {
		n, _ := strconv.Atoi(strings.TrimRight(leadingNumber.FindString(name), "-_. "))
		return n
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(number(a), number(b)) })
	return names, err
}

// load reads the lessons among some files, or only one. The folder is for messages.
func load(files fs.FS, folder, only string) (_ *Course, err error) {
	names := []string{only}
	if only == "" {
		if names, err = lessonFiles(files); err != nil {
			return nil, fmt.Errorf("cannot open %s: %w", folder, errors.Unwrap(err))
		} else if names == nil {
			return nil, fmt.Errorf("%s has no lessons; they are files such as 01-first.md", folder)
		}
	}
	c := new(Course)
	for _, name := range names {
		stem := strings.TrimSuffix(name, path.Ext(name))
		l := &lesson{name: slug(leadingNumber.ReplaceAllString(stem, "")), folder: files, file: name, path: filepath.Join(folder, name)}
		if l.source, err = readFile(files, name); err != nil {
			return nil, err
		}
		if err := l.parse(); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(c.lessons, func(other *lesson) bool { return other.name == l.name }) {
			return nil, l.errorAt(1, "another lesson is called %s too; rename one of the files", l.name)
		}
		c.lessons = append(c.lessons, l)
	}
	return c, nil
}

func readFile(files fs.FS, name string) (string, error) {
	name = path.Clean(name)
	if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("there is no file %s", name)
	}
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := bytesize.ReadAll(file, name, "a lesson's file", maxFileBytes)
	return string(text), err
}

func slug(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_ ", r) }), "-")
}

// find returns the lesson with a number or a name, or the only one whose name or title starts so.
func (c *Course) find(word string) (*lesson, error) {
	var all, starting []string
	var found *lesson
	number, _ := strconv.Atoi(word)
	for i, l := range c.lessons {
		if i+1 == number || l.name == slug(word) {
			return l, nil
		}
		if all = append(all, l.name); strings.HasPrefix(l.name, slug(word)) || strings.HasPrefix(slug(l.title), slug(word)) {
			found, starting = l, append(starting, l.name)
		}
	}
	switch len(starting) {
	case 0:
		return nil, fmt.Errorf("%q is neither a lesson nor a folder with lessons; choose a number up to %d, or one of %s", word, len(all), strings.Join(all, ", "))
	case 1:
		return found, nil
	}
	return nil, fmt.Errorf("%q could be %s; type more of it", word, strings.Join(starting, " or "))
}

// selection returns the lesson that was named, or else all.
func (c *Course) selection() []*lesson {
	if c.chosen != nil {
		return []*lesson{c.chosen}
	}
	return c.lessons
}
