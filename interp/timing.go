package interp

import (
	"cmp"
	"fmt"
	"time"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

// A stopwatch is what some work took.
type stopwatch struct {
	elapsed time.Duration
	counted exchange.Stats
	meter   *engine.Meter        // while it runs
	start   func() *engine.Meter // of another kind of watch, or nil
}

// complete computes the Pending arrays that the work has made and not used.
func (w *stopwatch) complete() error { return engine.Do("Eval", w.meter.Complete) }

// timed does work from idle devices to idle devices, and leaves nothing of it Pending. Without a
// stopwatch it only does the work.
func (s *Session) timed(w *stopwatch, work func() error) error {
	if w == nil {
		return work()
	}
	open := func() error { return engine.Do("Devices", func(*engine.Op) error { return nil }) }
	if err := s.interruptibly(func() error { return cmp.Or(open(), engine.Sync()) }); err != nil {
		return err
	}
	if w.start != nil {
		w.meter = w.start()
	} else {
		w.meter = engine.StartWatch(nil)
	}
	defer func() { w.counted = w.meter.Stop() }()
	start := time.Now()
	if err := work(); err != nil {
		return err
	}
	err := s.interruptibly(func() error { return cmp.Or(w.complete(), engine.Sync()) })
	w.elapsed = time.Since(start)
	return err
}

func (s *Session) time(c command) error {
	if err := c.needsCode(); err != nil {
		return err
	}
	var watch stopwatch
	if err := s.runGo(c.code(), &watch); err != nil {
		return placed{err}
	}
	line := "took " + duration(watch.elapsed)
	if kernels := watch.counted.Kernels; kernels > 0 {
		line += ", with " + display.Counted(kernels, "kernel")
	}
	if compiles := watch.counted.Compiles; compiles > 0 {
		line += fmt.Sprintf("; compiling %d is part of that", compiles)
	}
	s.print(line)
	return nil
}

// duration writes a time with three digits.
func duration(d time.Duration) string {
	amount, units := float64(d), []string{"ns", "µs", "ms", "s"}
	for ; amount >= 999.5 && len(units) > 1; units = units[1:] {
		amount /= 1000
	}
	decimals := 0
	for limit := 99.95; amount < limit && decimals < 2 && units[0] != "ns"; limit /= 10 {
		decimals++
	}
	return fmt.Sprintf("%.*f %s", decimals, amount, units[0])
}
