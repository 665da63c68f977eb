package collective_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// ncclGroup is a communicator of a stand-in for NCCL, which has only NCCL's dtypes, and drops NaN as that does.
type ncclGroup struct {
	size     int
	messages queue.Rendezvous[[]byte, bool]
	splits   sync.Map // by a Split's number and color, or by the devices
}

// ncclRank is one of its ranks.
type ncclRank struct {
	*ncclGroup
	rank, calls int
	done        chan error
}

var (
	ncclGroups sync.Map // by id
	ncclCalls  struct {
		sync.Mutex
		ofRankZero []string
	}
)

// withNCCL is a CPU device that can join cliques.
type withNCCL struct {
	rigged
	members *sync.Map
	world   *ncclRank
}

func (r *ncclRank) swap(sends map[int][]byte, from []int) map[int][]byte {
	got := map[int][]byte{}
	for to, data := range sends {
		r.messages.Send(queue.Address{From: r.rank, To: to}, slices.Clone(data))
	}
	for _, peer := range from {
		got[peer], _ = r.messages.Receive(queue.Address{From: peer, To: r.rank})
	}
	return got
}

func (r *ncclRank) gather(own []byte) (all [][]byte) {
	sends := map[int][]byte{}
	for to := range r.size {
		sends[to] = own
	}
	got := r.swap(sends, slices.Collect(maps.Keys(sends)))
	for from := range r.size {
		all = append(all, got[from])
	}
	return all
}

func (r *ncclRank) collect(c device.Collective, in, out []byte) error {
	var result []byte
	all := r.gather(in)
	switch {
	case c.Pattern == device.Broadcast:
		result = all[c.Root]
	case c.Pattern == device.AllGather:
		result = slices.Concat(all...)
	case c.Type == kernel.Bool || c.Type.IsInteger() && c.Type.Size() == 2 || c.Type.Kind() == kernel.KindComplex:
		return fmt.Errorf("NCCL has no %v", c.Type)
	case c.Pattern == device.Reduce && r.rank != c.Root:
		return nil
	default:
		if result = combineAsNCCL(c, all); c.Pattern == device.ReduceScatter {
			result = result[r.rank*len(result)/r.size:][:len(result)/r.size]
		}
	}
	if copy(out, result); len(out) != len(result) && (c.Pattern != device.Broadcast || r.rank != c.Root) {
		return fmt.Errorf("%d bytes go into %d", len(result), len(out))
	}
	return nil
}

func combineAsNCCL(c device.Collective, all [][]byte) []byte {
	result := slices.Clone(all[0])
	for _, data := range all[1:] {
		for i := range len(result) / c.Type.Size() {
			x, y := kernel.ScalarAt(result, c.Type, i), kernel.ScalarAt(data, c.Type, i)
			switch a, b := x.Float64(), y.Float64(); {
			case c.How == kernel.Min || c.How == kernel.Max:
				if a != a || b == b && (b < a) == (c.How == kernel.Min) {
					x = y
				}
			case c.Type.IsInteger():
				x = kernel.Uint([]uint64{x.Uint64() + y.Uint64(), x.Uint64() * y.Uint64()}[c.How])
			default:
				x = kernel.Float([]float64{a + b, a * b}[c.How])
			}
			x.Cast(c.Type).Put(result, i)
		}
	}
	return result
}

func (r *ncclRank) split(color, key int) *ncclRank {
	all, child := r.gather([]byte{byte(color), byte(key), byte(r.rank)}), new(ncclRank)
	all = slices.DeleteFunc(all, func(b []byte) bool { return b[0] != byte(color) })
	slices.SortStableFunc(all, func(a, b []byte) int { return cmp.Compare(int8(a[1]), int8(b[1])) })
	g, _ := r.splits.LoadOrStore([2]int{r.calls, color}, &ncclGroup{size: len(all)})
	r.calls++
	child.ncclGroup, child.rank = g.(*ncclGroup), slices.IndexFunc(all, func(b []byte) bool { return int(b[2]) == r.rank })
	return child
}

func (d withNCCL) Collects(device.Group) bool { return true }

func (d withNCCL) Collect(g device.Group, c device.Collective) {
	r := d.world
	if g != nil {
		group, _ := r.splits.LoadOrStore(fmt.Sprint(g), &ncclGroup{size: len(g)})
		r = &ncclRank{ncclGroup: group.(*ncclGroup), rank: slices.Index(g, r.rank)}
	}
	d.Device.(device.Lender).Lend(func(memory func(device.Span) ([]byte, error), _ error) error {
		in, errIn := memory(c.In)
		out, errOut := memory(c.Out)
		return errors.Join(errIn, errOut, r.collect(c, in, out))
	})
}

func (d withNCCL) Clique(call device.CliqueCall) (device.CliqueReply, error) {
	found, _ := d.members.LoadOrStore(call.Member, new(ncclRank))
	r := found.(*ncclRank)
	switch call.Verb {
	case device.NewID:
		return device.CliqueReply{Done: true, ID: [128]byte([]byte(fmt.Sprintf("%128p", new(int))))}, nil
	case device.Abort, device.Leave:
		d.members.Delete(call.Member)
		return device.CliqueReply{Done: true}, nil
	case device.Await:
	default:
		r.done = make(chan error, 1)
		go func() { r.done <- d.carryOut(r, call) }()
	}
	select {
	case err := <-r.done:
		return device.CliqueReply{Done: true, Rank: r.rank, Size: r.size}, err
	case <-time.After(device.CliquePoll):
		return device.CliqueReply{}, nil
	}
}

func (d withNCCL) carryOut(r *ncclRank, call device.CliqueCall) (err error) {
	memory := func(s device.Span) []byte {
		data, failure := d.Device.(device.Addressable).Bytes(s)
		err = cmp.Or(err, failure)
		return data
	}
	switch call.Verb {
	case device.Join:
		g, _ := ncclGroups.LoadOrStore(call.ID, &ncclGroup{size: call.Size})
		r.ncclGroup, r.rank = g.(*ncclGroup), call.Rank
		r.gather(nil)
	case device.Split:
		parent, _ := d.members.Load(call.Parent)
		child := parent.(*ncclRank).split(call.Color, call.Key)
		r.ncclGroup, r.rank = child.ncclGroup, child.rank
	case device.Collect:
		c := call.Collective
		r.note("%s %d", []string{"AllReduce", "Reduce", "ReduceScatter", "Broadcast", "AllGather"}[c.Pattern], c.In.Bytes)
		return errors.Join(r.collect(c, memory(c.In), memory(c.Out)), err)
	default:
		r.note("%d sends and %d receives", len(call.Sends), len(call.Receives))
		for _, m := range call.Sends {
			r.swap(map[int][]byte{m.Peer: memory(m.Span)}, nil)
		}
		for _, m := range call.Receives {
			data := r.swap(nil, []int{m.Peer})[m.Peer]
			if copy(memory(m.Span), data); int64(len(data)) != m.Span.Bytes {
				return fmt.Errorf("%d bytes go into %d", len(data), m.Span.Bytes)
			}
		}
	}
	return err
}

func (r *ncclRank) note(format string, args ...any) {
	ncclCalls.Lock()
	defer ncclCalls.Unlock()
	if r.rank == 0 {
		ncclCalls.ofRankZero = append(ncclCalls.ofRankZero, fmt.Sprintf(format, args...))
	}
}

// useNCCL runs the rest of a test on CPU devices with the stand-in.
func useNCCL(t *testing.T, devices int) {
	if hardware != "cpu" {
		t.Skip("the stand-in for NCCL needs CPU devices")
	}
	world := &ncclGroup{size: devices}
	rig{world.size, device.Paired, 1 << 30}.installAs(func(d rigged) device.Device {
		return withNCCL{d, new(sync.Map), &ncclRank{ncclGroup: world, rank: d.Info().ID}}
	})
	t.Cleanup(usual.install)
}
