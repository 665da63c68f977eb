package cpu

import (
	"github.com/xrepl-go/xrepl/internal/cpu/vector"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/recent"
)

// code is a program as steps over strips. Step i makes value i.
type code struct {
	program        *kernel.Program
	steps          []step
	sources        []int  // the steps that are ready for a whole tile before the rest run: Load and Position
	chunked        []int  // the rest, but for Param
	value          int    // the statement's
	index, targets int    // of a Scatter: its indices, and the positions that they count from
	strips         int    // how many the steps need
	widest         int    // bytes of the largest element
	sizes          []int  // bytes of each operand's elements; zero for one without a buffer
	indexed        []bool // the operands of Gather and Scatter
	cost           int    // of a point, where an addition costs 1
	chunk          int    // the most points that all steps pass over before the next
	reducer        reducer
	calls          []call
}

// step is a node of the program, or a conversion to or from the dtypes of a row's Go function.
type step struct {
	form  kernel.Form
	dtype kernel.DType
	slot  int
	loop  *vector.Loop // of Cast and Apply
	args  [3]int
	arity int
	strip int // where its value goes, unless it can stay where it lies
	size  int // of an element
	// whole keeps the value over a whole tile. The others overwrite one chunk, which stays in the nearest cache.
	whole bool
}

var codes = recent.Map[*kernel.Program, *code]{Size: kernel.KeptPrograms}

// compiled returns a program's code, and whether this call made it.
func compiled(p *kernel.Program) (c *code, fresh bool) {
	found, ok := codes.Load(p)
	if !ok {
		found, ok = codes.LoadOrStore(p, compile(p))
	}
	return found, !ok
}

func compile(p *kernel.Program) *code {
	c := &code{program: p, sizes: make([]int, p.Operands), indexed: make([]bool, p.Operands), cost: 1, chunk: chunkPoints}
	statement := p.Statement
	c.sizes[kernel.Output], c.indexed[kernel.Output] = p.Type.Size(), statement.Action == kernel.Scatter
	values, readers := make([]int, len(p.Nodes)), readers(p)
	chains := chains(p, readers)
	for i, n := range p.Nodes {
		if side, ok := chains[kernel.Ref(i)]; ok {
			values[i] = c.chain(n, side, values)
		} else if readers[i] > 0 {
			values[i] = c.lower(n, values)
		}
	}
	c.value, c.index = values[statement.Value], values[statement.Value]
	switch statement.Action {
	case kernel.Scatter:
		c.index, c.targets = values[statement.Index], c.positions(kernel.Output)
	case kernel.Reduce:
		c.reducer = newReducer(statement.Reduction, c.steps[c.value].dtype, p.Type)
		c.value = c.convert(c.value, c.reducer.input)
		c.widest = max(c.widest, c.reducer.size, p.Type.Size())
		c.cost += c.reducer.accumulate.Cost()
	}
	if statement.Action != kernel.Reduce {
		c.steps[c.value].whole, c.steps[c.index].whole = true, true
	}
	c.assignStrips()
	return c
}

// argumentsOf returns the nodes that a node is computed from.
func argumentsOf(p *kernel.Program, n *kernel.Node) []kernel.Ref {
	if n.Form == kernel.Call {
		return p.Calls[n.Slot].Args
	}
	return n.Args[:arity(*n)]
}

func arity(n kernel.Node) int {
	switch n.Form {
	case kernel.Apply:
		return n.Op.Arity
	case kernel.Cast, kernel.Gather:
		return 1
	default:
		return 0
	}
}

// readers counts what needs each node.
func readers(p *kernel.Program) []int {
	counts := make([]int, len(p.Nodes))
	counts[p.Statement.Value]++
	if p.Statement.Action == kernel.Scatter {
		counts[p.Statement.Index]++
	}
	for i := len(p.Nodes) - 1; i >= 0; i-- {
		for _, arg := range argumentsOf(p, &p.Nodes[i]) {
			counts[arg] += min(counts[i], 1)
		}
	}
	return counts
}

// chains returns, for each node that computes an argument in its own step, which that is. It zeroes that one's count.
func chains(p *kernel.Program, readers []int) map[kernel.Ref]int {
	chainable := func(n kernel.Node) bool { return n.Form == kernel.Apply && vector.Chains(n.Op, n.Type) }
	inner := map[kernel.Ref]int{}
	for i, n := range p.Nodes {
		for side, arg := range n.Args[:2] {
			if _, taken := inner[arg]; readers[i] > 0 && chainable(n) && chainable(p.Nodes[arg]) && readers[arg] == 1 && !taken {
				inner[kernel.Ref(i)], readers[arg] = side, 0
				break
			}
		}
	}
	return inner
}

// chain adds one step for a node and its argument on one side, which saves a pass over a strip.
func (c *code) chain(n kernel.Node, side int, values []int) int {
	first := c.program.Nodes[n.Args[side]]
	return c.add(step{
		form: kernel.Apply, dtype: n.Type, loop: vector.Chain(first.Op, n.Op, side == 1, n.Type),
		args: [3]int{values[first.Args[0]], values[first.Args[1]], values[n.Args[1-side]]}, arity: 3,
	})
}

// lower adds the steps of a node, and returns its value.
func (c *code) lower(n kernel.Node, values []int) int {
	s := step{form: n.Form, dtype: n.Type, slot: int(n.Slot), arity: arity(n)}
	sig := kernel.Signature{Out: n.Type}
	for i, arg := range n.Args[:s.arity] {
		s.args[i], sig.In[i] = values[arg], c.program.Nodes[arg].Type
	}
	switch n.Form {
	case kernel.Load:
		c.sizes[n.Slot] = n.Type.Size()
	case kernel.Gather:
		c.sizes[n.Slot], c.indexed[n.Slot] = n.Type.Size(), true
		s.args[1], s.arity = c.positions(s.slot), 2
	case kernel.Cast:
		return c.convert(s.args[0], n.Type)
	case kernel.Call:
		return c.call(n, values)
	case kernel.Apply:
		if n.Op == kernel.Permute && c.steps[s.args[0]].form == kernel.Param && c.steps[s.args[2]].form == kernel.Param {
			s.loop = vector.Permutation(sig)
		} else {
			s.loop, sig = vector.Apply(n.Op, sig)
		}
		for i := range s.arity {
			s.args[i] = c.convert(s.args[i], sig.In[i])
		}
		s.dtype = sig.Out
	}
	return c.convert(c.add(s), n.Type)
}

func (c *code) positions(slot int) int {
	return c.add(step{form: kernel.Position, dtype: kernel.Int64, slot: slot})
}

func (c *code) convert(value int, to kernel.DType) int {
	from := c.steps[value].dtype
	if from == to {
		return value
	}
	return c.add(step{form: kernel.Cast, dtype: to, loop: vector.Cast(to, from), args: [3]int{value}, arity: 1})
}

// gatherCost is that of a read which misses the nearest caches.
const gatherCost = 20

func (c *code) add(s step) int {
	switch s.size = s.dtype.Size(); s.form {
	case kernel.Load, kernel.Position:
		c.sources, s.whole = append(c.sources, len(c.steps)), true
		c.cost++
	case kernel.Gather:
		c.chunked = append(c.chunked, len(c.steps))
		c.cost += gatherCost
	case kernel.Cast, kernel.Apply:
		c.chunked = append(c.chunked, len(c.steps))
		c.cost += s.loop.Cost()
	case kernel.Call:
		c.chunked = append(c.chunked, len(c.steps))
		c.cost += c.calls[s.slot].program.Cost()
	}
	c.steps = append(c.steps, s)
	c.widest = max(c.widest, s.size)
	return len(c.steps) - 1
}

// lasting reports whether a value outlives a chunk, and so has a strip of its own.
func (s *step) lasting() bool { return s.whole || s.form == kernel.Param }

// inputs returns the values that a step reads.
func (c *code) inputs(s *step) []int {
	if s.form == kernel.Call {
		return c.calls[s.slot].args
	}
	return s.args[:s.arity]
}

// assignStrips reuses the strips of dead values, so that a long expression stays in the cache.
func (c *code) assignStrips() {
	lastUse := make([]int, len(c.steps))
	for i := range c.steps {
		for _, arg := range c.inputs(&c.steps[i]) {
			lastUse[arg] = i
		}
	}
	lastUse[c.value], lastUse[c.index] = len(c.steps), len(c.steps)
	var free []int
	for i := range c.steps {
		s := &c.steps[i]
		if last := len(free) - 1; last >= 0 && !s.lasting() {
			s.strip, free = free[last], free[:last]
		} else {
			s.strip = c.strips
			c.strips++
		}
		for _, arg := range c.inputs(s) {
			if lastUse[arg] == i && !c.steps[arg].lasting() {
				free, lastUse[arg] = append(free, c.steps[arg].strip), 0
			}
		}
	}
}
