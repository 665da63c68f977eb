package oracle

import (
	"math/rand/v2"
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// generator draws a program while it runs it, so that it can fit arguments to the arrays that exist.
type generator struct {
	*rand.Rand
	*run
	usable  []variable
	next    variable
	folder  string // for files
	largest int    // the most elements of an array that later calls use
}

func generate(seed int, rows []operation, folder string, faults map[string]any) *run {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), run: newRun(faults), folder: folder, largest: 3000}
	if seed%50 == 49 { // Several algorithms change their method at some thousands of elements.
		g.largest = 50000
	}
	for n := g.between(3, 10); n > 0 && g.crash == ""; n-- {
		o := pick(g, rows...)
		for g.IntN(heaviest) >= o.weight {
			o = pick(g, rows...)
		}
		g.emit(o.name, o.draw(g)...)
	}
	for _, i := range g.Perm(int(g.next)) {
		g.do(step{name: "Values", method: true, args: []any{variable(i)}})
	}
	return g.run
}

// emit runs a call, and returns the name of its first result.
func (g *generator) emit(name string, args ...any) variable {
	s := step{name: name, args: args, read: g.oneIn(5) || slices.Contains(unforeseeable, name)}
	if s.method = functions[name] == nil; binaries[name] != nil {
		_, isArray := args[0].(variable)
		s.method = isArray && g.oneIn(2)
	}
	for i := range variable(32) {
		s.results = append(s.results, g.next+i)
	}
	g.do(s)
	for ; g.arrays[g.next] != nil; g.next++ {
		if a := g.arrays[g.next]; a.Size() <= g.largest && a.NDim() <= 5 {
			g.usable = append(g.usable, g.next)
		}
	}
	return s.results[0]
}

func pick[T any](g *generator, among ...T) T { return among[g.IntN(len(among))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// between includes both bounds.
func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }

// slip reports whether to draw an argument that is likely to be wrong.
func (g *generator) slip() bool { return g.oneIn(30) }

func (g *generator) shapeOf(v variable) []int {
	if g.arrays[v] == nil {
		return nil
	}
	return g.arrays[v].Shape()
}

func (g *generator) dtypeOf(v variable) xp.DType {
	if g.arrays[v] == nil {
		return xp.Bool
	}
	return g.arrays[v].DType()
}

func (g *generator) length() int {
	if g.oneIn(25) {
		return 0
	}
	return g.between(1, pick(g, 3, 7, 7, 12)*(1+g.largest/10000))
}

// shape has between low and high axes, of which one may be long.
func (g *generator) shape(low, high int) []int {
	shape := make([]int, max(low, min(high, pick(g, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4))))
	for i := range shape {
		shape[i] = g.length()
	}
	if len(shape) > 0 && g.oneIn(1+21000/g.largest) {
		shape[g.IntN(len(shape))] = g.between(13, pick(g, 70, 70, 300, g.largest))
	}
	if plan.Size(shape) > g.largest {
		return g.shape(low, high)
	}
	return shape
}

// existing returns an array that fits, and prefers the latest.
func (g *generator) existing(fits func(*xp.Array) bool) (variable, bool) {
	found := slices.DeleteFunc(slices.Clone(g.usable), func(v variable) bool { return !fits(g.arrays[v]) })
	if len(found) == 0 || g.oneIn(6) {
		return 0, false
	}
	return pick(g, found[len(found)-1], pick(g, found...)), true
}

// ranked returns an array that most likely has between low and high axes.
func (g *generator) ranked(low, high int) variable {
	if g.slip() {
		low, high = 0, 5
	}
	if v, ok := g.existing(func(a *xp.Array) bool { return low <= a.NDim() && a.NDim() <= high }); ok {
		return v
	}
	return g.fresh(g.shape(low, high), g.dtype())
}

func (g *generator) array() variable { return g.ranked(0, 5) }

// shaped returns an array of a shape, whose dtype is often t.
func (g *generator) shaped(shape []int, t xp.DType) variable {
	if v, ok := g.existing(func(a *xp.Array) bool { return slices.Equal(a.Shape(), shape) }); ok && g.oneIn(2) {
		return v
	}
	return g.fresh(shape, pick(g, t, t, g.dtype()))
}

func (g *generator) fresh(shape []int, t xp.DType) variable {
	return g.place(g.values(plan.Size(shape), t), shape, t)
}

// place makes an array of values on any layout, and sometimes leaves it pending, reversed or away from home.
func (g *generator) place(values any, shape []int, t xp.DType) variable {
	v := g.emit("From", values, append([]int{}, shape...), t, g.layout(shape))
	switch g.IntN(12) {
	case 0:
		return g.emit("AsType", v, t)
	case 1:
		return g.emit(pick(g, "Acquire", "Evict"), v, g.device())
	case 2:
		if len(shape) > 0 {
			return g.emit("Slice", v, pick(g, "::-1", "..., ::-1"))
		}
	}
	return v
}

// narrowed returns a shape that most likely broadcasts to the given one.
func (g *generator) narrowed(shape []int) []int {
	if g.slip() {
		return g.shape(0, 2)
	}
	if shape = slices.Clone(shape); g.oneIn(2) && plan.Size(shape) <= g.largest {
		return shape
	}
	shape = shape[g.between(0, len(shape)):]
	for i := range shape {
		if g.oneIn(3) || plan.Size(shape) > g.largest {
			shape[i] = 1
		}
	}
	return shape
}

// operand returns a number, a Go slice or an array that goes with an array of that shape and dtype.
func (g *generator) operand(shape []int, t xp.DType) any {
	shape = g.narrowed(shape)
	switch {
	case g.oneIn(4):
		return g.number()
	case len(shape) == 1 && g.oneIn(4):
		return g.values(shape[0], pick(g, t, g.dtype()))
	}
	return g.shaped(shape, t)
}

func (g *generator) partner(v variable) any { return g.operand(g.shapeOf(v), g.dtypeOf(v)) }

// position is an index below n, from either end.
func (g *generator) position(n int) int {
	if n == 0 || g.slip() {
		return pick(g, n, -n-1)
	}
	return g.between(-n, n-1)
}

func (g *generator) axis(v variable) int { return g.position(len(g.shapeOf(v))) }

// along draws an axis, and returns the shape before it, its length and the shape after it.
func (g *generator) along(v variable) (axis int, before []int, length int, after []int) {
	axis, shape := g.axis(v), g.shapeOf(v)
	if axis < -len(shape) || axis >= len(shape) {
		return axis, nil, 1, nil
	}
	i := (axis + len(shape)) % len(shape)
	return axis, shape[:i], shape[i], shape[i+1:]
}

// axes returns some of v's axes, in any order.
func (g *generator) axes(v variable) (axes []any) {
	n := len(g.shapeOf(v))
	for _, axis := range g.Perm(n)[:g.between(0, n)] {
		axes = append(axes, axis-n*g.IntN(2))
	}
	if g.slip() {
		axes = append(axes, g.axis(v))
	}
	return axes
}

// index returns an integer array of a shape, most likely with positions below n.
func (g *generator) index(shape []int, n int) variable {
	t := pick(g, xp.Int64, xp.Int64, xp.Int32, xp.Int16, xp.Uint16, xp.Uint32)
	if n < 100 && g.oneIn(5) {
		t = pick(g, xp.Int8, xp.Uint8)
	}
	return g.place(g.positions(plan.Size(shape), n, t <= xp.Int64), shape, t)
}

func (g *generator) positions(count, n int, signed bool) []int {
	positions := make([]int, count)
	for i := range positions {
		if positions[i] = g.IntN(max(n, 1)); signed && g.oneIn(4) {
			positions[i] -= n
		}
	}
	if count > 0 && g.slip() {
		positions[g.IntN(count)] = n
	}
	return positions
}

func (g *generator) mask(v variable) variable {
	shape := g.shapeOf(v)
	if g.oneIn(3) {
		return g.emit("Ne", v, 0)
	}
	if shape = shape[:g.between(min(1, len(shape)), len(shape))]; g.slip() {
		shape = g.shape(1, 2)
	}
	return g.fresh(shape, xp.Bool)
}

func anys[T any](values []T) []any {
	all := make([]any, len(values))
	for i, value := range values {
		all[i] = value
	}
	return all
}

func with(first any, rest ...any) []any { return append([]any{first}, rest...) }
