package cpu

import (
	"encoding/binary"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/cpu/lanes"
	"github.com/xrepl-go/xrepl/internal/device"
)

// steps is Info.Steps for one of some devices. A statement takes a core from a tenth of a nanosecond to tens of them.
func steps(devices int) float64 { return 5e8 * float64(workers()) / float64(devices) }

func (d *cpuDevice) Halt(on bool) { d.halt.Store(on) }

// callThreads leaves to the queue what may take long, so that its caller is free to halt it.
func (d *cpuDevice) callThreads(r device.Threads) {
	p, _ := lanes.Compile(r.Kernel)
	threads := 0
	for _, part := range r.Parts {
		threads += part.Teams.Len() * r.Grid.Size
	}
	d.submit(!p.Loops() && threads <= quickCost/p.Cost(), func() error { return d.threads(p, r) })
}

func (d *cpuDevice) threads(p *lanes.Program, r device.Threads) error {
	l := &lanes.Launch{Grid: r.Grid, Scalars: r.Scalars, Lens: r.Lens, Checked: r.Verdict != 0, Halt: &d.halt}
	for _, part := range r.Parts {
		windows := make([]lanes.Window, len(part.Windows))
		for i, w := range part.Windows {
			size := int64(r.Kernel.Arrays[i].DType.Size())
			data, err := d.memory.span(device.Span{Buffer: w.Buffer, Offset: int64(w.Offset) * size, Bytes: int64(w.Elements.Len()) * size})
			if err != nil {
				return fmt.Errorf("array %d of a kernel: %w", i, err)
			}
			windows[i] = lanes.Window{Elements: w.Elements, Data: data}
		}
		l.Parts = append(l.Parts, lanes.Part{Teams: part.Teams, Windows: windows, Row: part.Row})
	}
	verdict, err := p.Run(l, parallel)
	if err != nil || r.Verdict == 0 {
		return err
	}
	data, err := d.memory.span(device.Span{Buffer: r.Verdict, Bytes: device.VerdictBytes})
	if err != nil {
		return fmt.Errorf("the verdict of a kernel: %w", err)
	}
	putVerdict(data, verdict)
	return nil
}

func putVerdict(data []byte, v lanes.Verdict) {
	var words [device.VerdictBytes / 8]int64
	if f := v.Fault; f != nil {
		words[0], words[1], words[2] = int64(device.Faulted), int64(f.Thread), int64(f.Check)
		copy(words[3:], f.Values[:])
	}
	if v.Halted {
		words[0] = int64(device.Halted)
	}
	for i, word := range words {
		binary.LittleEndian.PutUint64(data[8*i:], uint64(word))
	}
}
