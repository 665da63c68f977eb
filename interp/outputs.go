package interp

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/effects"
)

const (
	// maxOutputs is how many values stay available as Out[n].
	maxOutputs = 1000
	// The arrays among them, other than the latest, may take 1/outputShare of a device's memory.
	// A device that is kept nearly full would drop its copies first, and collect all the time.
	outputShare = 4
)

// An output is the value of a last expression.
type output struct {
	spare
	name     string
	shares   []float64 // of each device's memory, if it is an array
	captured bool      // by code that may still use its variable
}

func isOutput(name string) bool { return strings.HasPrefix(name, "Out[") }

func (s *Session) latestOutput() string {
	if len(s.outputs) == 0 {
		return ""
	}
	return s.outputs[len(s.outputs)-1].name
}

// keepOutput makes a variable the latest output, and drops those that are too old or too large to keep.
func (s *Session) keepOutput(name string) {
	if name == s.latestOutput() { // the cells of %run share one number
		s.outputs = s.outputs[:len(s.outputs)-1]
	}
	latest := &output{spare: spare{value: s.linker.Value(s.checker.Names()[name])}, name: name}
	if array := arrayIn(latest.value); array != nil {
		for _, d := range devicesAndHost() {
			latest.shares = append(latest.shares, float64(array.BytesOn(d.ID))/float64(d.Memory))
		}
	}
	s.outputs = append(s.outputs, latest)
	if len(s.outputs) == 1 {
		return
	}
	previous := s.outputs[len(s.outputs)-2]
	s.offerOutput(previous)
	if previous.shares != nil {
		s.dropLargeOutputs(len(previous.shares))
	}
	if len(s.outputs) > maxOutputs {
		s.dropOutput(s.outputs[0])
	}
}

func (s *Session) offerOutput(o *output) {
	if !o.captured && o.name != s.latestOutput() {
		s.spares.offer(&o.spare)
	}
}

// dropLargeOutputs keeps the newest that together fit in outputShare on each device.
func (s *Session) dropLargeOutputs(devices int) {
	held := make([]float64, devices)
	for _, older := range slices.Backward(slices.Clone(s.outputs[:len(s.outputs)-1])) {
		fits := true
		for d, share := range older.shares {
			fits = fits && held[d]+share <= 1.0/outputShare
		}
		if !fits {
			s.dropOutput(older)
			continue
		}
		for d, share := range older.shares {
			held[d] += share
		}
	}
}

func (s *Session) dropOutput(o *output) {
	s.spares.withdraw(&o.spare)
	s.linker.Forget(s.checker.Names()[o.name])
	s.checker.Unbind(o.name)
	s.outputs = slices.DeleteFunc(s.outputs, func(kept *output) bool { return kept == o })
}

// borrowOutputs keeps the outputs that a cell mentions from being dropped, until it calls giveBack.
func (s *Session) borrowOutputs(mentions []effects.Mention) (giveBack func(), err error) {
	var borrowed []*output
	giveBack = func() {
		for _, o := range borrowed {
			s.offerOutput(o)
		}
	}
	for _, mention := range mentions {
		name := mention.Variable.Name()
		if !isOutput(name) || s.checker.Names()[name] != mention.Variable {
			continue
		}
		o := s.outputs[slices.IndexFunc(s.outputs, func(o *output) bool { return o.name == name })]
		if !s.spares.withdraw(&o.spare) {
			s.dropOutput(o)
			giveBack()
			return nil, fmt.Errorf("%s: %s has no value: it was dropped to save memory", s.checker.Files.Position(mention.Pos), name)
		}
		o.captured = o.captured || mention.Lasting || lendsAddress(mention.Variable.Type())
		borrowed = append(borrowed, o)
	}
	return giveBack, nil
}

// lendsAddress reports whether a method or a slice expression can take a variable's address, with no & to show for it.
func lendsAddress(t types.Type) bool {
	switch types.Unalias(t).(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		return false
	}
	return true
}

func (s *Session) nextOutput() string { return fmt.Sprintf("Out[%d]", s.count) }
