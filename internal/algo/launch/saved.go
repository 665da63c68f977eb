package launch

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
)

// Saved is a launch with its arrays as they were. It copies nothing, but keeps their old elements alive when they are written.
type Saved struct {
	gokernel.Launch
	Err *gokernel.Error
	bundles
	lost error // why the arrays could not be kept
}

func (l *launch) save(op *engine.Op, fault *gokernel.Error) *Saved {
	s := &Saved{l.Launch, fault, bundles{slices.Clone(l.arrays), l.members, l.shape}, nil}
	for i := 0; i < len(s.arrays) && s.lost == nil; i++ {
		s.arrays[i], s.lost = op.Keep(s.arrays[i])
	}
	return s
}

// Input brings the arrays into Go memory, which counts as no traffic.
func (s *Saved) Input() (input *replay.Input, err error) {
	if s.lost != nil {
		return nil, s.lost
	}
	err = engine.Do("the debugger", func(op *engine.Op) error {
		input, err = fetch(op, s.Launch, s.bundles)
		return err
	})
	return input, err
}

// fetch brings a launch's arrays into Go memory. Map's result, which has no bundle, gets a buffer of zeros.
func fetch(op *engine.Op, l gokernel.Launch, b bundles) (*replay.Input, error) {
	if op.Dry() {
		return nil, &engine.Unknown{Reason: "the checker and the debugger replay a launch on its data"}
	}
	input, total := &replay.Input{Launch: l, Arrays: slices.Clone(b.members)}, int64(0)
	add := func(bytes int64) ([]byte, error) {
		total += bytes
		if err := op.CheckGoMemory(total); err != nil {
			return nil, err
		}
		input.Buffers = append(input.Buffers, make([]byte, bytes))
		return input.Buffers[len(input.Buffers)-1], nil
	}
	for _, a := range b.arrays {
		if b.shape != nil {
			a = a.Spread(b.shape, len(b.shape)-a.NDim())
		}
		data, err := add(a.Bytes())
		if err == nil {
			err = op.Stream(a, exchange.Glance, data, func(int, []byte) error { return nil })
		}
		if err != nil {
			return nil, err
		}
	}
	for _, m := range l.Kernel.Arrays[len(b.members):] {
		input.Arrays = append(input.Arrays, replay.Array{Buffer: len(input.Buffers)})
		if _, err := add(int64(l.Lens[m.ID] * m.DType.Size())); err != nil {
			return nil, err
		}
	}
	return input, nil
}
