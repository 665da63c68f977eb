package faulty_test

import (
	"path/filepath"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// world is the arrays that exist before an operation: one in each condition.
type world struct {
	n      int
	folder string

	a, b, everywhere, matrix, index *xp.Array
	away                            *xp.Array // valid only on device 0, which is not the home of all of it
	reader                          *xp.Array // pending, and reads a
	sums                            *xp.Array // partial
}

// newWorld makes vectors of n elements, which is a multiple of 6.
func newWorld(n int, folder string) *world {
	w := &world{n: n, folder: folder}
	w.a = xp.Arange(n, xp.Float64).Add(1).Eval()
	w.b = xp.Arange(n, xp.Float64, xp.Cyclic(0, n/6)).Mul(7).Mod(11).Eval()
	w.everywhere = xp.Arange(n, xp.Float64, xp.Replicated()).Eval()
	w.matrix = xp.Arange(n, xp.Float64).Reshape(6, n/6)
	w.index = xp.Arange(n).Mul(5).Mod(n - 2).Eval()
	w.away = xp.Arange(n, xp.Float64).Mul(3).Acquire(0)
	w.sums = w.matrix.Sum(0)
	w.reader = w.a.Mul(2)
	return w
}

func (w *world) arrays() map[string]*xp.Array {
	return map[string]*xp.Array{
		"a": w.a, "b": w.b, "everywhere": w.everywhere, "matrix": w.matrix, "index": w.index, "away": w.away, "reader": w.reader, "sums": w.sums,
	}
}

// check makes the error of a call that returns one like those of the others.
func check(err error) {
	if err != nil {
		panic(&xp.Error{Op: "the call", Err: err})
	}
}

// operation is a sample of a kind of operation.
type operation struct {
	name   string
	writes string // the array of the world that it changes, computes or combines
	run    func(w *world) *xp.Array
}

var operations = []operation{
	{"From", "", func(w *world) *xp.Array { return xp.From(make([]float32, w.n), xp.Float64, xp.Cyclic(0, w.n/6)) }},
	{"Rand", "", func(w *world) *xp.Array { return xp.Rand(w.n, xp.Seeded(1)) }},
	{"fused", "", func(w *world) *xp.Array { return w.a.Mul(w.b).Add(w.away).Sqrt() }},
	{"stencil", "", func(w *world) *xp.Array { return w.a.Slice("1:").Sub(w.a.Slice(":-1")) }},
	{"Eval", "reader", func(w *world) *xp.Array { return w.reader.Eval() }},
	{"in place", "b", func(w *world) *xp.Array { return w.b.Set(w.b.Add(w.a)) }},
	{"Go slice", "b", func(w *world) *xp.Array { return w.b.Set(make([]float64, w.n)) }},
	{"overlapping", "b", func(w *world) *xp.Array { return w.b.Slice("1:").Set(w.b.Slice(":-1")) }},
	{"replicas", "everywhere", func(w *world) *xp.Array { return w.everywhere.Set(w.a) }},
	{"stale homes", "away", func(w *world) *xp.Array { return w.away.Slice("1:").Set(w.away.Slice("1:").Add(1)) }},
	{"large write under a reader", "a", func(w *world) *xp.Array { return w.a.Slice("1:").Set(w.b.Slice("1:")) }},
	{"small write under a reader", "a", func(w *world) *xp.Array { return w.a.Slice("::5").Set(w.b.Slice("::5")) }},
	{"Reshard", "", func(w *world) *xp.Array { return w.matrix.Reshard(xp.Split(1)) }},
	{"Concat and Pad", "", func(w *world) *xp.Array { return xp.Concat([]*xp.Array{w.a, w.b}, 0).Pad(1, "wrap") }},
	{"Sum", "", func(w *world) *xp.Array { return w.a.Mul(w.b).Sum() }},
	{"Var and ArgMax", "", func(w *world) *xp.Array { return w.a.Var().Add(w.b.ArgMax()) }},
	{"combine", "sums", func(w *world) *xp.Array { return w.sums.Mul(2) }},
	{"modes", "", func(w *world) *xp.Array { return w.sums.Add(w.sums).WithMode(xp.Replica) }},
	{"CumSum", "", func(w *world) *xp.Array { return w.a.CumSum() }},
	{"Sort", "", func(w *world) *xp.Array { return w.b.Sort() }},
	{"Median", "", func(w *world) *xp.Array { return w.b.Median() }},
	{"Shuffle", "", func(w *world) *xp.Array { return w.a.Shuffle(xp.Seeded(2)) }},
	{"Take", "", func(w *world) *xp.Array { return w.a.Take(w.index) }},
	{"Put", "a", func(w *world) *xp.Array { return w.a.Put(w.index, w.b) }},
	{"AddAt", "b", func(w *world) *xp.Array { return w.b.AddAt(w.index.Slice(":3"), 1) }},
	{"BinCount", "", func(w *world) *xp.Array { return w.index.BinCount(0) }},
	{"Filter", "", func(w *world) *xp.Array { return w.a.Filter(w.b.Gt(3)) }},
	{"SetWhere", "away", func(w *world) *xp.Array { return w.away.SetWhere(w.a.Gt(3), w.a.Slice("3:")) }},
	{"MatMul", "", func(w *world) *xp.Array { return w.matrix.MatMul(w.matrix.T()) }},
	{"FFT", "", func(w *world) *xp.Array { return w.matrix.FFT(0, 1).Real() }},
	{"AllReduce", "", func(w *world) *xp.Array { return collective.AllReduce(w.matrix, "sum", collective.Ring()) }},
	{"Shift into", "a", func(w *world) *xp.Array { return collective.Shift(w.a, 1, collective.Into(w.a)) }},
	{"AllGather into", "everywhere", func(w *world) *xp.Array { return collective.AllGather(w.a, collective.Into(w.everywhere)) }},
	{"plan", "away", func(w *world) *xp.Array { return collective.NewPlan(w.a, w.index, w.away).Run(w.a, w.away) }},
	{"ranks", "", func(w *world) *xp.Array {
		blocks := make([]*xp.Array, devices)
		check(collective.Run(func(c *collective.Comm) {
			total := c.AllReduce(w.a.Block(c.Rank()), "sum")
			blocks[c.Rank()] = c.SendRecv(total, (c.Rank()+1)%devices, (c.Rank()+devices-1)%devices)
		}))
		return xp.FromBlocks(blocks, 0)
	}},
	{"task", "b", func(w *world) *xp.Array {
		xp.Spawn(func(t *xp.Task) { t.Local(w.b).Set(t.Local(w.b).Add(t.Local(w.a))) }, xp.In(w.a), xp.InOut(w.b), xp.Place(1))
		check(xp.WaitAll())
		return w.b
	}},
	{"Map", "", func(w *world) *xp.Array {
		return xp.Map(func(x float64, i int64) int64 { return int64(x) / (i + 1) }, w.a, w.index)
	}},
	{"For in place", "a", func(w *world) *xp.Array {
		xp.For(w.n, func(i int, a, b []float64) { a[i] += b[i] }, w.a, w.b)
		return w.a
	}},
	{"For with checks", "b", func(w *world) *xp.Array {
		xp.For(w.n, func(i int, b []float64, index []int64) { xp.AtomicAdd(b, int(index[i]), 1) }, w.b, w.index)
		return w.b
	}},
	{"Fetch", "", func(w *world) *xp.Array { return w.away.Fetch(2) }},
	{"Acquire", "", func(w *world) *xp.Array { return w.a.Fetch(1).Acquire(1) }},
	{"Evict", "", func(w *world) *xp.Array { return w.away.Evict(0).Evict(xp.Host) }},
	{"files", "", func(w *world) *xp.Array {
		path := filepath.Join(w.folder, "b.npy")
		check(xp.Save(path, w.b))
		loaded, err := xp.Load(path)
		check(err)
		return loaded
	}},
}
