package launch

import (
	"encoding/binary"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/prove"
	"github.com/xrepl-go/xrepl/internal/recent"
)

// Loops launch the same kernels in the same way again and again, and a schedule takes many proofs.
// The limits bound what is kept alive of kernels that have been redefined.
const (
	recalledKernels   = 16      // and at most twice as many
	recalledSchedules = 512     // of a kernel
	recalledBlocks    = 1 << 15 // in those
)

var recalled = recent.Map[*gokernel.Kernel, *facts]{Size: recalledKernels}

// facts is what has been found out about a kernel.
type facts struct {
	matters   []bool // by Kernel.Params: whether the proofs depend on its value
	schedules map[string]*schedule
}

func factsOf(k *gokernel.Kernel) *facts {
	f, ok := recalled.Load(k)
	if !ok {
		f, _ = recalled.LoadOrStore(k, &facts{matters: prove.Matters(k), schedules: map[string]*schedule{}})
	}
	return f
}

// recall returns the schedule of an earlier launch that was alike, or else a new one. The engine's lock guards the schedules.
func (p *planner) recall() *schedule {
	f := factsOf(p.launch.Kernel)
	key := p.key(make([]byte, 0, 256), f.matters)
	if s := f.schedules[string(key)]; s != nil {
		return s
	}
	s := p.schedule()
	blocks := 1
	for _, l := range p.layouts {
		blocks += len(l.homes)
	}
	if len(f.schedules) >= min(recalledSchedules, 2+recalledBlocks/blocks) {
		clear(f.schedules)
	}
	f.schedules[string(key)] = s
	return s
}

// key appends all that a schedule depends on, beside its kernel.
func (p *planner) key(key []byte, matters []bool) []byte {
	add := func(numbers ...int) {
		for _, n := range numbers {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	grid := p.launch.Grid
	add(grid.League, grid.Size, grid.Scratch, p.devices, MinInterior)
	add(p.launch.Lens...)
	for i, s := range p.launch.Scalars {
		if matters[i] {
			add(int(s.Bits[0]), int(s.Bits[1]))
		}
	}
	for _, m := range p.members {
		add(m.Buffer, m.Offset)
	}
	for _, l := range p.layouts {
		add(len(l.shape), len(l.devices), len(l.homes))
		add(l.shape...)
		add(l.devices...)
		for _, home := range l.homes {
			add(home.Device)
			for _, along := range home.Region {
				add(along.Start, along.Step, along.Count)
			}
		}
	}
	return key
}
