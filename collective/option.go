package collective

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/engine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// Option changes how a collective runs, or where its result goes. The zero Option changes nothing.
type Option struct{ apply func(*settings) error }

// settings is what the options of one call say.
type settings struct {
	algorithm collect.Algorithm
	into      *engine.Array // or nil
	along     *int          // or nil
}

func settingsOf(options []Option) (s settings, err error) {
	for _, option := range options {
		if option.apply != nil && err == nil {
			err = option.apply(&s)
		}
	}
	return s, err
}

// Ring has rank r send only to rank r+1. An AllReduce takes 2(n-1) steps, and loads all links evenly.
func Ring() Option { return using(collect.Ring) }

// Tree sends along binomial trees, so that the steps grow with the logarithm of the number of ranks.
func Tree() Option { return using(collect.Tree) }

// Direct sends straight to the rank that needs the data: in one step, or in two for an AllReduce.
func Direct() Option { return using(collect.Direct) }

func using(algorithm collect.Algorithm) Option {
	return Option{func(s *settings) error {
		if s.algorithm != collect.Fastest && s.algorithm != algorithm {
			return fmt.Errorf("two algorithms are named, %v and %v", s.algorithm, algorithm)
		}
		s.algorithm = algorithm
		return nil
	}}
}

// Into writes the result to dest, which is then returned. dest must have the result's shape and dtype.
// It may be the source, any view, and in any layout.
func Into(dest *xp.Array) Option {
	return Option{func(s *settings) error {
		if s.into != nil {
			return errors.New("two destinations are named by Into")
		}
		s.into = (*engine.Array)(dest)
		if err := s.into.Check(); err != nil {
			return fmt.Errorf("the destination of Into: %w", err)
		}
		return nil
	}}
}

// Along makes each line of a's grid, along that grid dimension, a group of its own, whose ranks are counted along
// the line. Calls that would cut or join along axis 0 do so along the axis that the dimension splits. The other axes
// keep their splits. It is for the calls on a whole array.
func Along(gridDimension int) Option {
	return Option{func(s *settings) error {
		if s.along != nil {
			return fmt.Errorf("two grid dimensions are named by Along, %d and %d", *s.along, gridDimension)
		}
		s.along = &gridDimension
		return nil
	}}
}
