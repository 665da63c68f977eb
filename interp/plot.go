package interp

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/xrepl-go/xrepl/internal/algo/coarsen"
	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/picture"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
	"github.com/xrepl-go/xrepl/xarray"
)

func (s *Session) plot(c command) error {
	path, err := c.takeOutput()
	if err != nil {
		return err
	}
	if ending := strings.ToLower(filepath.Ext(path)); path != "" && ending != ".png" && ending != ".svg" {
		return fmt.Errorf("%%plot writes PNG or SVG, but %s ends in neither .png nor .svg", path)
	}
	if syntax.Blank(c.text) {
		return errors.New("%plot needs an array, as in %plot a or %plot -o a.png a")
	}
	if err := c.misplacedOutput(); err != nil {
		return err
	}
	meter := engine.StartMeter()
	defer meter.Stop()
	value, err := s.evaluate(c.code())
	if syntax.IsTuple(err) {
		return errors.New("%plot draws one array against its indices, not one against another; give each a %plot of its own")
	}
	if err == nil { // a script's tasks may be writing the array
		err = s.userError(s.awaitTasks())
	}
	if err != nil {
		return placed{err}
	}
	var shown Rich
	err = s.interruptibly(func() error {
		plot, err := plotOf(c.caption(), value)
		if err == nil {
			shown, err = s.render(plot, path)
		}
		return err
	})
	if err != nil {
		return s.userError(err)
	}
	s.show(shown)
	if traffic := meter.Read(); s.status && traffic.Moved > 0 {
		s.print("computing it " + display.Traffic(traffic.Moved, traffic.Between, 0, display.Style{}))
	}
	return nil
}

// render returns what to show of a plot, or of having written it to a file.
func (s *Session) render(plot picture.Plot, path string) (shown Rich, err error) {
	if path == "" {
		if shown.Text, err = plot.Text(s.style()); err != nil || s.options.Show == nil {
			return shown, err
		}
	}
	image, err := plot.Image()
	switch {
	case err != nil:
		return shown, err
	case path == "":
		shown.SVG, shown.PNG = image.SVG(), image.PNG()
		return shown, nil
	case strings.EqualFold(filepath.Ext(path), ".svg"):
		err = writeFile(path, []byte(image.SVG()))
	default:
		err = writeFile(path, image.PNG())
	}
	return Rich{Text: "saved the plot in " + path}, err
}

func plotOf(name string, value reflect.Value) (picture.Plot, error) {
	a, err := plottable(name, value)
	if err != nil {
		return picture.Plot{}, err
	}
	shape := a.Shape()
	if len(shape) > 2 {
		a, _ = a.Viewed(func(v plan.View) (plan.View, error) { return v.Squeeze(nil) }) // without axes it cannot fail
	}
	switch {
	case a.Size() == 0:
		return picture.Plot{}, fmt.Errorf("%%plot has nothing to draw: %s has shape %v", name, shape)
	case a.NDim() > 2:
		return picture.Plot{}, fmt.Errorf("%%plot draws one or two axes, but %s has shape %v; pick a slice with [%s], or reduce it with Mean",
			name, shape, strings.Repeat(", 0", len(shape)-2)[2:])
	case a.NDim() == 0:
		a = a.Spread([]int{1}, 1)
	}
	shot, err := a.Snapshot(0)
	return picture.Plot{Name: name, Array: shot, Reduce: func(most []int) (cells snapshot.Coarse, err error) {
		err = engine.Do("Plot", func(op *engine.Op) error {
			cells, err = coarsen.Reduce(op, a, most)
			return err
		})
		return cells, err
	}}, err
}

// plottable returns an array as it is, and Go's numbers and slices of them as one on Host.
func plottable(name string, value reflect.Value) (a *engine.Array, err error) {
	if !value.IsValid() {
		return nil, fmt.Errorf("%%plot takes an array, but %s is no expression with one value", name)
	}
	if array, ok := reflect.TypeAssert[*xarray.Array](value); ok {
		return (*engine.Array)(array), (*engine.Array)(array).Check()
	}
	err = engine.Do("Plot", func(op *engine.Op) error {
		a, err = call.Array(op, value.Interface())
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%%plot takes an array or a slice of numbers: %w", err)
	}
	return a, nil
}
