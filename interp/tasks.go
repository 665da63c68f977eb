package interp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/xrepl-go/xrepl/internal/tasks"
	"github.com/xrepl-go/xrepl/xarray"
)

const (
	maxDependencies = 6 // of one task, that %tasks spells out
	unwindTime      = 50 * time.Millisecond
)

// awaitTasks waits for all tasks. No later cell can come to the aid of those that are blocked, so it
// looks for a deadlock at the prompt too.
func (s *Session) awaitTasks() error {
	if !s.library.Tasks().Busy() {
		return nil
	}
	defer s.machine.WatchForDeadlock()()
	return s.machine.Run(func() { s.heedInterrupt(); s.machine.Block(s.library.Tasks().Drain) })
}

// waitsForTasks reports whether each cell does so, as at the prompt, rather than the end of a script.
func (s *Session) waitsForTasks() bool { return s.postponed == nil }

// withTaskFailures adds the failures that no Wait has returned to the way in which a cell or a script has ended.
func (s *Session) withTaskFailures(ending error) error {
	if errors.Is(ending, ErrInterrupted) {
		s.letTasksUnwind()
	}
	switch failures := s.library.Tasks().Report(); {
	case failures == nil:
		return ending
	case asksToExit(ending), errors.Is(ending, ErrInterrupted): // front ends show neither as an error
		fmt.Fprintln(s.library.Stderr(), failures)
		return ending
	default:
		return errors.Join(s.userError(failures), ending)
	}
}

// letTasksUnwind keeps the deferred calls of interrupted tasks out of the next cell, unless they take long.
func (s *Session) letTasksUnwind() {
	for start := time.Now(); s.library.Tasks().Unwinding() && time.Since(start) < unwindTime; {
		time.Sleep(time.Millisecond)
	}
}

func (s *Session) showTasks(command) error {
	history := s.library.Tasks().History()
	if history == nil {
		s.print("no tasks yet")
		return nil
	}
	return xarray.Try(func() {
		names := deviceNames()
		rows := []string{"task\tname\tdevices\tstate\tafter"}
		for _, t := range history {
			var devices []string
			for _, id := range t.Devices {
				devices = append(devices, names[id])
			}
			rows = append(rows, fmt.Sprintf("%d\t%s\t%s\t%v\t%s",
				t.Serial, orDash(inOneLine(t.Name)), orDash(strings.Join(devices, ", ")), t.State, orDash(dependencies(t))))
		}
		if s.printColumns(rows); history[0].Serial > 1 {
			s.print(fmt.Sprintf("these are the last %d of %d tasks", len(history), history[len(history)-1].Serial))
		}
	})
}

func dependencies(t tasks.Record) string {
	var list []string
	for _, earlier := range t.After[:min(len(t.After), maxDependencies)] {
		list = append(list, strings.TrimSpace(strconv.Itoa(earlier.Serial)+" "+inOneLine(earlier.Name)))
	}
	if more := len(t.After) - len(list); more > 0 {
		list = append(list, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(list, ", ")
}

func inOneLine(name string) string { return strings.Join(strings.Fields(name), " ") }

func orDash(text string) string {
	if text == "" {
		return "-"
	}
	return text
}
