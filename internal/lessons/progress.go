package lessons

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/terminal"
)

const (
	progressVersion = 1
	builtInKey      = "built-in"
	lockPatience    = 3 * time.Second
)

// progressFile is what is stored. A release that stores more must raise the version.
type progressFile struct {
	Version int               `json:"version"`
	Courses map[string]record `json:"courses"` // by folder
}

// A record is the progress in one course.
type record struct {
	Latest  string          `json:"latest"`
	Lessons map[string]mark `json:"lessons"`
}

// A mark is the progress in one lesson. It names pages by their titles.
type mark struct {
	Page     string   `json:"page,omitempty"` // empty after the last
	Finished bool     `json:"finished,omitempty"`
	Solved   []string `json:"solved,omitempty"`
}

// progress keeps a record. Each change is made to the file as it is then, under a lock, so terminals can share it.
type progress struct {
	record
	course string
	path   string // empty once it cannot be kept
	warn   func(string)
}

func openProgress(folder string, warn func(string)) *progress {
	p := &progress{course: cmp.Or(folder, builtInKey), warn: warn}
	state, err := terminal.StateFolder()
	if err == nil {
		p.path = filepath.Join(state, "progress.json")
		var file progressFile
		file, err = p.read()
		p.record = file.Courses[p.course]
	}
	if !errors.Is(err, errDamaged) { // the first change sets it aside
		p.giveUp(err)
	}
	return p
}

var errDamaged = errors.New("damaged")

func (p *progress) read() (file progressFile, _ error) {
	data, err := os.ReadFile(p.path)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	} else if err != nil {
		return file, err
	}
	switch err := json.Unmarshal(data, &file); {
	case file.Version > progressVersion:
		return progressFile{}, fmt.Errorf("%s is from a newer xrepl, and is left as it is", p.path)
	case err != nil || file.Version < 1:
		return progressFile{}, errDamaged
	}
	return file, nil
}

func (p *progress) giveUp(cause error) {
	if cause != nil {
		p.path = ""
		p.warn(fmt.Sprintf("warning: progress is not kept: %v", cause))
	}
}

func (p *progress) change(l *lesson, edit func(*mark)) {
	apply := func(r record) record {
		if r.Latest = l.name; r.Lessons == nil {
			r.Lessons = map[string]mark{}
		}
		m := r.Lessons[l.name]
		edit(&m)
		r.Lessons[l.name] = m
		return r
	}
	if p.record = apply(p.record); p.path != "" {
		p.giveUp(p.store(apply))
	}
}

func (p *progress) store(apply func(record) record) error {
	if err := os.MkdirAll(filepath.Dir(p.path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(p.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", p.path, err)
	}
	defer lock.Close()
	file, err := p.read()
	if errors.Is(err, errDamaged) {
		aside := p.path + ".damaged-" + time.Now().Format("20060102-150405.000000")
		if err = os.Rename(p.path, aside); err == nil {
			p.warn("warning: the file of your progress is damaged, and is kept as " + aside)
		}
	}
	if err != nil {
		return err
	}
	if file.Version = progressVersion; file.Courses == nil {
		file.Courses = map[string]record{}
	}
	if stored, ok := file.Courses[p.course]; ok {
		p.record = apply(stored)
	}
	file.Courses[p.course] = p.record
	return arrayfile.Replace(p.path, func(w io.Writer) error { return writeJSON(w, file) })
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (p *progress) visit(l *lesson, at *page) { p.change(l, func(m *mark) { m.Page = at.title }) }
func (p *progress) finish(l *lesson)          { p.change(l, func(m *mark) { m.Page, m.Finished = "", true }) }

func (p *progress) solve(l *lesson, at *page) {
	p.change(l, func(m *mark) {
		if !slices.Contains(m.Solved, at.title) {
			m.Solved = append(m.Solved, at.title)
		}
	})
}

func (p *progress) hasSolved(l *lesson, at *page) bool {
	return slices.Contains(p.Lessons[l.name].Solved, at.title)
}

// place returns the page at which the student stopped, or the first if it is gone.
func (p *progress) place(l *lesson) *page {
	return l.pages[max(0, slices.IndexFunc(l.pages, func(at *page) bool { return at.title == p.Lessons[l.name].Page }))]
}

// next returns the lesson at which the student stopped, or else the next that is not finished, or nil.
func (p *progress) next(lessons []*lesson) *lesson {
	latest := max(0, slices.IndexFunc(lessons, func(l *lesson) bool { return l.name == p.Latest }))
	for i, l := range slices.Concat(lessons[latest:], lessons[:latest]) {
		if m := p.Lessons[l.name]; !m.Finished || i == 0 && m.Page != "" {
			return l
		}
	}
	return nil
}
