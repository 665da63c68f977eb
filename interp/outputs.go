package interp

import (
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/xarray"
)

const (
	// maxOutputs is how many values stay available as Out[n].
	maxOutputs = 1000
	// outputShare bounds the arrays among them, but for the latest, to this part of a device's memory.
	outputShare = 8
)

func isOutput(name string) bool { return strings.HasPrefix(name, "Out[") }

func (s *Session) latestOutput() string {
	if len(s.outputs) == 0 {
		return ""
	}
	return s.outputs[len(s.outputs)-1]
}

// keepOutput makes a value the latest output, and drops those that are too old or too large to keep.
func (s *Session) keepOutput(name string) {
	s.outputs = append(s.outputs, name)
	if len(s.outputs) > maxOutputs {
		s.dropOutput(s.outputs[0])
	}
	var devices []xarray.Device
	held := map[int]int64{}
	for _, older := range slices.Backward(slices.Clone(s.outputs[:len(s.outputs)-1])) {
		array := arrayIn(s.linker.Value(s.checker.Names()[older]))
		if array == nil {
			continue
		}
		if devices == nil {
			devices = devicesAndHost()
		}
		if slices.ContainsFunc(devices, func(d xarray.Device) bool { return held[d.ID]+array.BytesOn(d.ID) > d.Memory/outputShare }) {
			s.dropOutput(older)
			continue
		}
		for _, d := range devices {
			held[d.ID] += array.BytesOn(d.ID)
		}
	}
}

func (s *Session) dropOutput(name string) {
	s.linker.Forget(s.checker.Names()[name])
	s.checker.Unbind(name)
	s.outputs = slices.DeleteFunc(s.outputs, func(kept string) bool { return kept == name })
}
