package collective_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// tensor is an array as brute force holds it, in row-major order.
type tensor struct{ shape, values []int }

func tensorOf(a *xp.Array) tensor { return tensor{a.Shape(), a.Ints()} }

func (x tensor) equal(y tensor) bool {
	return slices.Equal(x.shape, y.shape) && slices.Equal(x.values, y.values)
}

// cut returns the indices from start to stop of an axis.
func (x tensor) cut(axis, start, stop int) tensor {
	y, inner := tensor{shape: slices.Clone(x.shape)}, plan.Size(x.shape[axis+1:])
	y.shape[axis] = stop - start
	for i, value := range x.values {
		if at := i / inner % x.shape[axis]; start <= at && at < stop {
			y.values = append(y.values, value)
		}
	}
	return y
}

// share returns one of n parts of an axis, as dealing out its indices one by one sizes them.
func (x tensor) share(axis, n, part int) tensor {
	start, stop := 0, 0
	for i := range x.shape[axis] {
		if i%n < part {
			start++
		}
		if i%n <= part {
			stop++
		}
	}
	return x.cut(axis, start, stop)
}

func joined(axis int, parts []tensor) tensor {
	y := tensor{shape: slices.Clone(parts[0].shape)}
	for _, x := range parts[1:] {
		y.shape[axis] += x.shape[axis]
	}
	for outer := range plan.Size(y.shape[:axis]) {
		for _, x := range parts {
			run := plan.Size(x.shape[axis:])
			y.values = append(y.values, x.values[outer*run:][:run]...)
		}
	}
	return y
}

var operators = map[string]func(x, y int) int{
	"sum": func(x, y int) int { return x + y }, "prod": func(x, y int) int { return x * y },
	"max": func(x, y int) int { return max(x, y) }, "min": func(x, y int) int { return min(x, y) },
}

func folded(op string, parts []tensor) tensor {
	y := tensor{parts[0].shape, slices.Clone(parts[0].values)}
	for _, x := range parts[1:] {
		for i, value := range x.values {
			y.values[i] = operators[op](y.values[i], value)
		}
	}
	return y
}

var algorithms = map[string]collective.Option{"default": {}, "ring": collective.Ring(), "tree": collective.Tree(), "direct": collective.Direct()}

var wholeNames = []string{"AllReduce", "Reduce", "ReduceScatter", "Scan", "Broadcast", "AllGather", "Gather", "Scatter", "AllToAll", "Shift"}

// wholeCall is a call on a whole array.
type wholeCall struct {
	name, op, algorithm string
	root, by            int
}

// pick gives each the same chance, where rapid.SampledFrom would favour the first.
func pick[T any](t *rapid.T, label string, from ...T) T {
	return from[rapid.Uint64().Draw(t, label)*0x9e3779b97f4a7c15>>32%uint64(len(from))]
}

func drawWholeCall(t *rapid.T, ranks int) wholeCall {
	return wholeCall{
		pick(t, "name", wholeNames...), pick(t, "op", "sum", "prod", "max", "min"), pick(t, "algorithm", "default", "ring", "tree", "direct"),
		rapid.IntRange(0, ranks-1).Draw(t, "root"), rapid.IntRange(-9, 9).Draw(t, "by"),
	}
}

func (c wholeCall) on(a *xp.Array, options ...collective.Option) *xp.Array {
	options = append(options, algorithms[c.algorithm])
	switch c.name {
	case "AllReduce":
		return collective.AllReduce(a, c.op, options...)
	case "Reduce":
		return collective.Reduce(a, c.op, c.root, options...)
	case "ReduceScatter":
		return collective.ReduceScatter(a, c.op, options...)
	case "Scan":
		return collective.Scan(a, c.op, options...)
	case "Broadcast":
		return collective.Broadcast(a, c.root, options...)
	case "AllGather":
		return collective.AllGather(a, options...)
	case "Gather":
		return collective.Gather(a, c.root, options...)
	case "Scatter":
		return collective.Scatter(a, options...)
	case "AllToAll":
		return collective.AllToAll(a, options...)
	}
	return collective.Shift(a, c.by, options...)
}

func (c wholeCall) rooted() bool { return c.name == "Reduce" || c.name == "Gather" }
func (c wholeCall) takesAll() bool {
	return c.name == "AllGather" || c.name == "Gather" || c.name == "Scatter"
}

// refusal returns a word of the error that the buffers deserve, if any.
func (c wholeCall) refusal(buffers []tensor) string {
	unlike := func(x tensor) bool { return !slices.Equal(x.shape, buffers[0].shape) }
	switch {
	case !c.takesAll() && c.name != "Broadcast" && slices.ContainsFunc(buffers, unlike):
		return "one shape"
	case len(buffers[0].shape) == 0 && (c.name == "ReduceScatter" || c.name == "AllToAll"):
		return "no axis"
	}
	return ""
}

// want returns what a rank of n gets, where the ranks have those buffers and all is what they have among them.
func (c wholeCall) want(buffers []tensor, all tensor, axis, n, rank int) tensor {
	switch c.name {
	case "AllReduce", "Reduce":
		return folded(c.op, buffers)
	case "ReduceScatter":
		return folded(c.op, buffers).share(axis, n, rank)
	case "Scan":
		return folded(c.op, buffers[:rank+1])
	case "Broadcast":
		return buffers[c.root]
	case "AllGather", "Gather":
		return all
	case "Scatter":
		return all.share(axis, n, rank)
	case "AllToAll":
		var parts []tensor
		for _, x := range buffers {
			parts = append(parts, x.share(axis, n, rank))
		}
		return joined(axis, parts)
	}
	return buffers[((rank-c.by)%n+n)%n]
}

func drawValues(t *rapid.T, shape []int) *xp.Array {
	seed, values := rapid.IntRange(1, 1000).Draw(t, "seed"), make([]int, plan.Size(shape))
	for i := range values {
		values[i] = (i+seed)*(i+7)*seed%199 - 99
	}
	return xp.From(values, xp.On(0)).Reshape(shape...)
}

func drawDevices(t *rapid.T) []int {
	all := intmath.Counting(xp.NumDevices())
	if pick(t, "host", false, false, false, true) {
		all = append(all, xp.Host)
	}
	return rapid.Permutation(all).Draw(t, "devices")[rapid.IntRange(0, len(all)-1).Draw(t, "idle"):]
}

func drawAnyLayout(t *rapid.T, axes int) xp.Layout {
	devices := drawDevices(t)
	if axes == 0 {
		return xp.Replicated().On(devices...)
	}
	order := rapid.Permutation(intmath.Counting(axes)).Draw(t, "axes")
	overlapping := map[int][]string{}
	for _, index := range []string{":-2", "2:", "1:-1", "::-1"}[:pick(t, "blocks", 3, 4)] {
		on := rapid.SampledFrom(devices).Draw(t, "device")
		overlapping[on] = append(overlapping[on], fmt.Sprint(index, ", ..."))
	}
	l := pick(t, "layout",
		xp.Split(order[0]).On(devices...), xp.Split(order[:min(2, axes)]...).On(devices...), xp.Pencil(order[0]).On(devices...),
		xp.Split(xp.Whole, order[0]).On(devices...), xp.Replicated().On(devices...), xp.Cyclic(order[0], 1).On(devices...),
		xp.Cyclic(order[0], 2).On(devices...), xp.IndexMap(overlapping))
	return l.Order(rapid.Permutation(intmath.Counting(axes)).Draw(t, "order")...)
}

// drawView returns a view of that shape, of an array in any layout. The array may have more elements.
func drawView(t *rapid.T, shape []int) (view, base *xp.Array) {
	how, own := pick(t, "view", "plain", "plain", "transposed", "reversed", "strided"), slices.Clone(shape)
	switch {
	case len(shape) == 0:
		how = "plain"
	case how == "transposed":
		slices.Reverse(own)
	case how == "strided":
		own[0] *= 2
	}
	layout := drawAnyLayout(t, len(own))
	if base = drawValues(t, own); xp.Try(func() { base = base.Reshard(layout) }) != nil { // the index map misses a short axis
		base = base.Reshard(xp.Split(0))
	}
	if pick(t, "pending", false, false, true) {
		base = base.Add(1)
	}
	switch how {
	case "transposed":
		return base.Transpose(), base
	case "reversed":
		return base.Slice("::-1"), base
	case "strided":
		return base.Slice("1::2"), base
	}
	return base, base
}

// unsettle may take some of an array's elements away from their homes.
func unsettle(t *rapid.T, a *xp.Array) {
	if a.NDim() > 0 && rapid.Bool().Draw(t, "in part") {
		a = a.Slice("1::3")
	}
	on := rapid.IntRange(xp.Host, xp.NumDevices()-1).Draw(t, "device")
	switch pick(t, "by hand", "", "", "", "acquire", "fetch", "evict") {
	case "acquire":
		a.Acquire(on)
	case "fetch":
		a.Fetch(on)
	case "evict":
		a.Evict(max(on, 0))
	}
}

// ownValues returns what block i's own device holds, which reading a replica into Go need not show.
func ownValues(a *xp.Array, i int) tensor { return tensorOf(a.Block(i).Copy()) }
