package launch

import (
	"encoding/binary"
	"sync"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/prove"
)

// Loops launch the same kernels in the same way again and again, and a schedule takes many proofs.
// The limits bound what is kept alive of kernels that have been redefined.
const (
	recalledKernels   = 32
	recalledSchedules = 512     // of a kernel
	recalledBlocks    = 1 << 15 // in those
)

var recalled struct {
	sync.Mutex
	kernels map[*gokernel.Kernel]*facts
}

// facts is what has been found out about a kernel.
type facts struct {
	matters   []bool // by Kernel.Params
	schedules map[string]*schedule
}

func factsOf(k *gokernel.Kernel) *facts {
	recalled.Lock()
	defer recalled.Unlock()
	if f := recalled.kernels[k]; f != nil {
		return f
	}
	f := &facts{matters: prove.Matters(k)}
	remember(&recalled.kernels, k, f, recalledKernels)
	return f
}

// remember adds to a map, which starts afresh when it is full.
func remember[K comparable, V *facts | *schedule](m *map[K]V, key K, value V, limit int) {
	if *m == nil || len(*m) >= limit {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// recall is schedule, with the engine's lock held.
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
	remember(&f.schedules, string(key), s, min(recalledSchedules, 2+recalledBlocks/blocks))
	return s
}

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
