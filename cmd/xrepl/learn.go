package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/lessons"
	"github.com/xrepl-go/xrepl/internal/terminal"
)

// learning is what learn is to do instead of teaching.
type learning struct {
	verify    bool
	notebooks string // a folder
}

func (l *learning) setNotebooks(folder string) error {
	if folder == "" || folder[0] == '-' {
		return errors.New("name the folder to write them into")
	}
	l.notebooks = folder
	return nil
}

// wordsOf returns the operands of learn, and refuses the flags that it has no use for.
func (l *learning) wordsOf(flags *flag.FlagSet) ([]string, error) {
	words, err := wordsAmong(flags)
	flags.Visit(func(f *flag.Flag) {
		switch f.Name {
		case "devices", "device-memory", "topology", "check", "mpi":
			err = fmt.Errorf("learn takes no --%s: each lesson chooses its own machine, so that it reads the same everywhere", f.Name)
		}
	})
	if l.verify && l.notebooks != "" {
		err = errors.New("choose one of --verify and --notebooks")
	}
	return words, err
}

func learn(c terminal.Console, in invocation) error {
	course, err := lessons.Open(in.operands)
	switch {
	case err != nil:
		return err
	case in.verify:
		return course.Verify(c.Out)
	case in.notebooks != "":
		return course.WriteNotebooks(in.notebooks, c.Out)
	}
	if c.Prepare = course.Teach; c.Interactive() {
		return c.Prompt()
	}
	return c.RunPiped()
}
