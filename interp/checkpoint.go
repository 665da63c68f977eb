package interp

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"github.com/xrepl-go/xrepl/internal/checkpoint"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/interp/internal/effects"
	"github.com/xrepl-go/xrepl/interp/internal/persist"
)

func (s *Session) persistent() persist.Session {
	return persist.Session{Checker: s.checker, Linker: s.linker, Types: &s.typeSources}
}

// checkpointPath returns the file that an operand names, once the tasks have ended that might change its arrays.
func (s *Session) checkpointPath(c command, operand string) (string, error) {
	path := shell.File(operand)
	if path == "" {
		return "", fmt.Errorf("%s needs the name of a file, as in %[1]s state.xrepl", c.name)
	}
	return path, asPlaced(s.userError(s.awaitTasks()))
}

// checkpointError is fileError, unless Ctrl-C was the cause.
func (s *Session) checkpointError(verb, path string, err error) error {
	if s.cancelled.Err() != nil {
		return ErrInterrupted
	}
	return fileError(verb, path, err)
}

func (s *Session) checkpoint(c command) error {
	name, force := c.forced()
	path, err := s.checkpointPath(c, name)
	if err != nil {
		return err
	}
	if !force && !checkpoint.Replaceable(path) {
		return fmt.Errorf("%s exists, and is not a checkpoint; %%checkpoint -f %s replaces it", path, name)
	}
	old, missing := os.Stat(path)
	guarded := !force && missing == nil && old.Mode().IsRegular() && old.Size() > 0
	if guarded && !s.hasNames() {
		return fmt.Errorf("%s is left as it is, since the session has no names to save; %%restore %s reads it, and %%checkpoint -f %[2]s replaces it", path, name)
	}
	saved, err := s.writeCheckpoint(path, checkpoint.Usable)
	if errors.Is(err, checkpoint.ErrUnreadable) {
		if guarded {
			return fmt.Errorf("%s is left as it is, since it may have the last copy of an array; to save the rest, use another name or -f\n%w", path, err)
		}
		saved, err = s.writeCheckpoint(path, checkpoint.Prober(s.cancelled)) // reading each array twice is worth it only now
	}
	if err != nil {
		return s.checkpointError("write", path, err)
	}
	s.print(fmt.Sprintf("saved %s in %s", display.Counted(len(saved.Names), "name"), path))
	s.listUnsaved(saved.Unsaved)
	return nil
}

func (s *Session) hasNames() bool {
	for name := range s.checker.Names() {
		if !isOutput(name) {
			return true
		}
	}
	return false
}

func (s *Session) writeCheckpoint(path string, probe func(*engine.Array) error) (*checkpoint.Contents, error) {
	c, err := s.persistent().Capture(s.cancelled, probe)
	if err != nil {
		return nil, err
	}
	c.Titles, c.Written = map[string]*engine.Array{}, map[string]checkpoint.Declaration{}
	for name := range c.Names {
		if variable, ok := s.checker.Names()[name].(*types.Var); ok {
			if array := arrayIn(s.linker.Value(variable)); array != nil {
				c.Titles[name] = array
			}
		}
	}
	for key, d := range s.definitions {
		owner, _, _ := strings.Cut(key, ".")
		if _, saved := c.Names[owner]; saved {
			c.Written[key] = checkpoint.Declaration{Comment: d.comment, Code: d.code}
		}
	}
	if !s.idleWithin(lingerTime) {
		c.Unsaved = append(c.Unsaved, checkpoint.Unsaved{Name: "goroutines", Reason: "running code cannot be stored"})
	}
	return c, checkpoint.Write(s.cancelled, path, c)
}

func (s *Session) listUnsaved(list []checkpoint.Unsaved) {
	for _, u := range list {
		s.print(s.style().Wrap(fmt.Sprintf("not saved: %s, since %s", u.Name, u.Reason)))
	}
}

func (s *Session) restoreCheckpoint(c command) error {
	path, err := s.checkpointPath(c, c.text)
	if err != nil {
		return err
	}
	loaded, err := checkpoint.Read(s.cancelled, path)
	if err != nil {
		return s.checkpointError("restore", path, err)
	}
	if err := s.adopt(&loaded.Contents, filepath.Base(path)); err != nil {
		loaded.Discard()
		return s.checkpointError("restore", path, err)
	}
	loaded.Commit()
	s.keepForSave("%restore " + shell.Escape(path))
	s.print(fmt.Sprintf("restored %s from %s", display.Counted(len(loaded.Names), "name"), path))
	for _, change := range loaded.Changes {
		s.print(s.style().Wrap(change))
	}
	s.listUnsaved(loaded.Unsaved)
	return nil
}

// linkCheckpoint returns a checkpoint's program, also as a cell. Unless it fails, the caller must release the program.
func (s *Session) linkCheckpoint(stored *checkpoint.Contents, file string, keepTypes bool) (*persist.Program, *linked, error) {
	program, err := s.persistent().Link(&stored.Program, file, keepTypes)
	cell := &linked{Cell: program.Cell, Effects: effects.Of(program.Cell), programs: program.Linked}
	if err != nil {
		cell.Discard()
		s.persistent().Release(program)
	}
	return program, cell, err
}

// adopt runs a checkpoint's program as one cell, which binds all of its names or changes nothing.
func (s *Session) adopt(stored *checkpoint.Contents, file string) error {
	program, cell, err := s.linkCheckpoint(stored, file, true)
	if err != nil {
		program, cell, err = s.linkCheckpoint(stored, file, false)
	}
	if err != nil {
		return err
	}
	session := s.persistent()
	defer session.Release(program)
	unshare := s.keepShared(cell.Shared)
	if err = s.runUnits(cell); err == nil {
		err = cmp.Or(session.Fill(program, stored), s.cancelled.Err())
	}
	if err != nil {
		cell.Discard()
		unshare()
		return err
	}
	s.warn(cell.Warnings(false))
	if main, ok := cell.Names()["main"].(*types.Func); ok && s.checker.Names()["main"] == nil {
		s.usedMain = main // a script that restores one has not declared it
	}
	s.bind(cell)
	for key, d := range stored.Written {
		s.definitions[key] = definition{comment: d.Comment, code: d.Code}
	}
	return nil
}
