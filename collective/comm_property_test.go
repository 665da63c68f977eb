package collective_test

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/intmath"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// inClique is Run for ranks on the devices given.
func inClique(devices []int, f func(c *collective.Comm)) error {
	id, err := collective.NewCliqueID()
	errs := append(make([]error, len(devices)), err)
	var members sync.WaitGroup
	for rank, device := range devices {
		members.Go(func() {
			c, err := collective.Join(id, len(devices), rank, device)
			if err == nil {
				err = errors.Join(xp.Try(func() { f(c) }), c.Close())
			}
			errs[rank] = err
		})
	}
	members.Wait()
	return errors.Join(errs...)
}

// trial is the arguments of one call by all ranks.
type trial struct {
	size, root, ndUp int
	op               string
	sources          []tensor
	counts           [][]int // at [i][j], the rows that rank i has for rank j
}

// parcel returns the rows that one rank has for another.
func (x trial) parcel(from, to int) tensor {
	first := 0
	for _, count := range x.counts[from][:to] {
		first += count
	}
	return x.sources[from].cut(0, first, first+x.counts[from][to])
}

func (x trial) exchanged(to int) tensor {
	parcels := make([]tensor, x.size)
	for from := range parcels {
		parcels[from] = x.parcel(from, to)
	}
	return joined(0, parcels)
}

func (x trial) onRoot(rank int, result tensor) tensor {
	if rank != x.root {
		return tensor{}
	}
	return result
}

type rankOptions = []collective.Option

// methods has each call, and its result on a rank by brute force.
var methods = map[string]struct {
	call func(x trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array
	want func(x trial, rank int) tensor
}{
	"AllReduce": {
		func(x trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array {
			return c.AllReduce(src, x.op, o...)
		},
		func(x trial, _ int) tensor { return folded(x.op, x.sources) },
	},
	"Reduce": {
		func(x trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array {
			return c.Reduce(src, x.op, x.root, o...)
		},
		func(x trial, rank int) tensor { return x.onRoot(rank, folded(x.op, x.sources)) },
	},
	"Broadcast": {
		func(x trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array {
			return c.Broadcast(src, x.root, o...)
		},
		func(x trial, _ int) tensor { return x.sources[x.root] },
	},
	"ReduceScatter": {
		func(x trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array {
			return c.ReduceScatter(src, x.op, o...)
		},
		func(x trial, rank int) tensor {
			part := folded(x.op, x.sources).share(0, x.size, rank)
			if part.shape[0] == 1 {
				part.shape = part.shape[1:]
			}
			return part
		},
	},
	"AllGather": {
		func(x trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array {
			return c.AllGather(src, x.ndUp, o...)
		},
		func(x trial, _ int) tensor {
			all := joined(0, x.sources)
			if x.ndUp > 0 {
				all.shape = slices.Concat([]int{x.size, 1, 1}[:x.ndUp], x.sources[0].shape)
			}
			return all
		},
	},
	"Gather": {
		func(x trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array {
			return c.Gather(src, x.root, o...)
		},
		func(x trial, rank int) tensor { return x.onRoot(rank, joined(0, x.sources)) },
	},
	"Scatter": {
		func(x trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array {
			return c.Scatter(src, x.root, o...)
		},
		func(x trial, rank int) tensor { return x.parcel(x.root, rank) },
	},
	"AllToAll": {
		func(_ trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array {
			return c.AllToAll(src, o...)
		},
		trial.exchanged,
	},
	"AllToAllV": {
		func(x trial, c *collective.Comm, src *xp.Array, o rankOptions) *xp.Array {
			arrived, counts := c.AllToAllV(src, x.counts[c.Rank()], o...)
			if !slices.EqualFunc(counts, x.counts, func(got int, sent []int) bool { return got == sent[c.Rank()] }) {
				panic(&xp.Error{Op: "AllToAllV", Err: errors.New("the counts are not those that were sent")})
			}
			return arrived
		},
		trial.exchanged,
	},
	"SendRecv": {
		func(x trial, c *collective.Comm, src *xp.Array, _ rankOptions) *xp.Array {
			return c.SendRecv(src, (c.Rank()+x.root)%x.size, (c.Rank()+x.size-x.root)%x.size)
		},
		func(x trial, rank int) tensor { return x.sources[(rank+x.size-x.root)%x.size] },
	},
}

func drawTrial(t *rapid.T, method string, size int) trial {
	x := trial{
		size: size, root: rapid.IntRange(0, size-1).Draw(t, "root"), ndUp: rapid.IntRange(0, 3).Draw(t, "ndUp"),
		op: pick(t, "op", "sum", "prod", "max", "min"),
	}
	row, length := rapid.SliceOfN(rapid.IntRange(0, 3), 0, 2).Draw(t, "row"), rapid.IntRange(0, 2*size+1).Draw(t, "length")
	if method == "ReduceScatter" {
		length -= length % size
	}
	for range size {
		counts, rows := make([]int, size), 0
		for to := range counts {
			if counts[to] = length / size; to < length%size {
				counts[to]++
			}
			if method == "AllToAllV" || method == "Gather" || method == "SendRecv" {
				counts[to] = rapid.IntRange(0, 2).Draw(t, "count")
			}
			rows += counts[to]
		}
		x.counts, x.sources = append(x.counts, counts), append(x.sources, drawTensor(t, slices.Concat([]int{rows}, row), 5))
	}
	return x
}

// player is one rank's side of a trial.
type player struct {
	src, dest, got *xp.Array
	options        rankOptions
}

func drawPlayer(t *rapid.T, method string, source, want tensor, dtype xp.DType, device int) (p player) {
	operand := func(f tensor) *xp.Array {
		if rapid.Bool().Draw(t, "here") {
			return drawOperand(t, f, dtype, xp.On(device))
		}
		return drawOperand(t, f, dtype, drawPlacement(t, f.shape))
	}
	p.src = operand(source)
	switch into := pick(t, "into", "none", "other", "source"); {
	case into == "none" && method == "Broadcast":
		p.dest = p.src
		return p
	case into == "none" || want.shape == nil || method == "SendRecv":
		return p
	case into == "source" && slices.Equal(want.shape, source.shape):
		p.dest = p.src
	default:
		p.dest = operand(drawTensor(t, want.shape, 99))
	}
	p.options = rankOptions{collective.Into(p.dest)}
	return p
}

func (p player) verify(t *rapid.T, rank, device int, source, want tensor) {
	if got := tensorOrNone(p.got); !got.equal(want) {
		t.Fatalf("rank %d got %v, want %v", rank, got, want)
	}
	if after := tensorOrNone(p.src); p.src != p.dest && !after.equal(source) {
		t.Fatalf("the source of rank %d went from %v to %v", rank, source, after)
	}
	switch {
	case p.dest != nil && p.got != p.dest:
		t.Fatalf("rank %d was not given its destination", rank)
	case p.dest == nil && p.got != nil && (p.got.DType() != p.src.DType() || !p.got.Layout().Equal(xp.On(device))):
		t.Fatalf("rank %d on device %d got %v in the layout %v", rank, device, p.got.DType(), p.got.Layout())
	}
}

func checkMethod(t *rapid.T, method string) {
	size := pick(t, "size", 1, 2, 3, 4, 5, 6, 7)
	devices := rapid.SliceOfN(rapid.IntRange(xp.Host, xp.NumDevices()-1), size, size).Draw(t, "devices")
	run := func(f func(*collective.Comm)) error { return inClique(devices, f) }
	if rapid.Bool().Draw(t, "Run") {
		run, devices = collective.Run, intmath.Counting(xp.NumDevices())
	}
	x, m := drawTrial(t, method, len(devices)), methods[method]
	dtype := pick(t, "dtype", xp.Int32, xp.Float64)
	algorithm := algorithms[pick(t, "algorithm", "default", "ring", "tree", "direct")]
	players := make([]player, x.size)
	for rank, device := range devices {
		players[rank] = drawPlayer(t, method, x.sources[rank], m.want(x, rank), dtype, device)
	}
	err := run(func(c *collective.Comm) {
		p := &players[c.Rank()]
		p.got = m.call(x, c, p.src, append(p.options, algorithm))
	})
	if err != nil {
		t.Fatal(err)
	}
	for rank, p := range players {
		p.verify(t, rank, devices[rank], x.sources[rank], m.want(x, rank))
	}
}

func TestEachMethodAgreesWithBruteForce(t *testing.T) {
	onEachRig(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			checkMethod(t, pick(t, "method", slices.Sorted(maps.Keys(methods))...))
		})
	})
}
