package interp

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

const (
	roundTime     = 50 * time.Millisecond // the least that a round of %timeit takes
	timeitTime    = 3 * time.Second       // after which it starts no further round
	defaultRounds = 7
)

// timeitOption matches -n 5 and -r 5. No Go starts so, since it would need an operator after -n.
var timeitOption = regexp.MustCompile(`^-([nr])\s*(\d+)\s+`)

// takeOptions returns the counts that -n and -r ask for, or 0.
func (c *command) takeOptions() (runs, rounds int, err error) {
	for match := timeitOption.FindStringSubmatch(c.text); match != nil; match = timeitOption.FindStringSubmatch(c.text) {
		n, err := strconv.Atoi(match[2])
		if err != nil || n < 1 {
			return 0, 0, fmt.Errorf("%%timeit -%s takes a count from 1, but got %s", match[1], match[2])
		}
		if match[1] == "n" {
			runs = n
		} else {
			rounds = n
		}
		c.text, c.start = c.text[len(match[0]):], c.start+len(match[0])
	}
	return runs, rounds, c.needsCode()
}

func (s *Session) timeit(c command) error {
	runs, rounds, err := c.takeOptions()
	if err != nil {
		return err
	}
	cell, err := s.link(c.code(), check.Mode{Apart: true})
	if err != nil {
		return placed{err}
	}
	defer cell.release()
	defer cell.Discard()
	for _, program := range cell.programs {
		program.Replace()
		cell.begun++
	}
	backups := s.backUp(cell.Writes)
	defer s.restoreBackups(backups)

	var watch stopwatch
	times, runs, err := sample(runs, rounds, func(runs int) (time.Duration, error) {
		err := s.timed(&watch, func() error { return s.interruptibly(s.repeater(cell, runs, &watch)) })
		return watch.elapsed, err
	})
	if _, inCode := errors.AsType[*run.Panic](err); inCode {
		return placed{s.userError(err)}
	} else if err != nil {
		return s.userError(err)
	}
	slices.Sort(times)
	each := func(round time.Duration) string { return duration(round / time.Duration(runs)) }
	s.print(fmt.Sprintf("%s a run: the median of %s of %s, from %s to %s",
		each(median(times)), display.Counted(len(times), "round"), display.Counted(runs, "run"), each(times[0]), each(times[len(times)-1])))
	return nil
}

func median(sorted []time.Duration) time.Duration {
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// repeater returns a function that runs a cell again and again, each time with fresh variables.
func (s *Session) repeater(cell *linked, runs int, watch *stopwatch) func() error {
	var variables []reflect.Value
	for _, unit := range cell.Units {
		for _, global := range unit.Hoisted {
			variables = append(variables, s.linker.Value(global))
		}
	}
	cancelled := s.cancelled
	return func() error {
		for range runs {
			if cancelled.Err() != nil {
				return ErrInterrupted
			}
			for _, program := range cell.programs {
				program.Run()
			}
			s.machine.Block(s.library.Tasks().Drain)
			for _, variable := range variables {
				if array := arrayIn(variable); array != nil {
					if err := array.Eval(); err != nil {
						return err
					}
				}
				variable.SetZero()
			}
			if err := watch.complete(); err != nil {
				return err
			}
		}
		return nil
	}
}

// sample warms up, and returns the times of some rounds and the runs in each. If runs or wanted is 0, it picks that count.
func sample(runs, wanted int, round func(runs int) (time.Duration, error)) (times []time.Duration, _ int, err error) {
	if _, err := round(1); err != nil {
		return nil, 0, err
	}
	picks := runs == 0
	runs = max(runs, 1)
	for total := time.Duration(0); len(times) < cmp.Or(wanted, defaultRounds) && (wanted > 0 || total < timeitTime); {
		elapsed, err := round(runs)
		switch {
		case err != nil:
			return nil, 0, err
		case picks && times == nil && elapsed < roundTime/10:
			runs *= 10
		case picks && times == nil && elapsed < roundTime:
			runs *= 2
		default:
			times, total = append(times, elapsed), total+elapsed
		}
	}
	return times, runs, nil
}
