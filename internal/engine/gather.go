package engine

import "github.com/xrepl-go/xrepl/internal/device"

// Gather is Run for a job whose value is a gather. A device that has a routine for it uses that, and with it
// scratch. The routine sets missed, an Int32 that may be no place, if an index lies beyond the limit.
// Gather reports whether every target had the routine.
func (s *Step) Gather(j Job, missed Place) (checked bool) {
	l, program := j.compile()
	checked = true
	for i, pieces := range s.fetch(j, l.inputs) {
		target := j.Targets[i]
		if target.Extent.Empty() {
			continue
		}
		on, launch := target.Access.Device, l.launch(program, j.boxes(target, pieces))
		routine := device.Gather{Launch: launch, Missed: missed.Access.Buffer}
		if d, ok := s.op.fabric.Device(on).(device.Gatherer); ok && d.Gathers(routine) {
			s.Call(on, routine)
		} else {
			s.Launch(on, launch, true)
			checked = false
		}
	}
	return checked
}
