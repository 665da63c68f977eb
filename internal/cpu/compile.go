package cpu

import (
	"sync"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// code is a program as steps over strips. Step i makes value i.
type code struct {
	program *kernel.Program
	steps   []step
	value   int    // the statement's
	index   int    // of a Scatter
	strips  int    // how many the steps need
	widest  int    // bytes of the largest element
	sizes   []int  // bytes of each operand's elements; zero for one without a buffer
	indexed []bool // the operands of Gather and Scatter
	reducer reducer
}

// step is a node of the program, or a conversion to or from the dtypes of a row's Go function.
type step struct {
	form  kernel.Form
	dtype kernel.DType
	slot  int
	loop  kernel.Loop // of Cast and Apply
	args  [3]int
	arity int
	strip int // where its value goes, unless it can stay where it lies
}

var codes sync.Map // by Program.Key

// compiled returns a program's code, and whether this call made it.
func compiled(p *kernel.Program) (c *code, fresh bool) {
	found, ok := codes.Load(p.Key())
	if !ok {
		found, ok = codes.LoadOrStore(p.Key(), compile(p))
	}
	return found.(*code), !ok
}

func compile(p *kernel.Program) *code {
	c := &code{program: p, sizes: make([]int, p.Operands), indexed: make([]bool, p.Operands)}
	statement := p.Statement
	c.sizes[kernel.Output], c.indexed[kernel.Output] = p.Type.Size(), statement.Action == kernel.Scatter
	values := make([]int, len(p.Nodes))
	for i, needed := range neededNodes(p) {
		if needed {
			values[i] = c.lower(p.Nodes[i], values)
		}
	}
	c.value, c.index = values[statement.Value], values[statement.Value]
	switch statement.Action {
	case kernel.Scatter:
		c.index = values[statement.Index]
	case kernel.Reduce:
		c.reducer = newReducer(statement.Reduction, c.steps[c.value].dtype, p.Type)
		c.value = c.convert(c.value, c.reducer.input)
		c.widest = max(c.widest, c.reducer.size, p.Type.Size())
	}
	c.assignStrips()
	return c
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

func neededNodes(p *kernel.Program) []bool {
	needed := make([]bool, len(p.Nodes))
	needed[p.Statement.Value] = true
	if p.Statement.Action == kernel.Scatter {
		needed[p.Statement.Index] = true
	}
	for i := len(p.Nodes) - 1; i >= 0; i-- {
		for _, arg := range p.Nodes[i].Args[:arity(p.Nodes[i])] {
			needed[arg] = needed[arg] || needed[i]
		}
	}
	return needed
}

// lower adds the steps of a node, and returns its value.
func (c *code) lower(n kernel.Node, values []int) int {
	s := step{form: n.Form, dtype: n.Type, slot: int(n.Slot), arity: arity(n)}
	sig := kernel.Signature{Out: n.Type}
	for i, arg := range n.Args[:s.arity] {
		s.args[i], sig.In[i] = values[arg], c.program.Nodes[arg].Type
	}
	switch n.Form {
	case kernel.Load, kernel.Gather:
		c.sizes[n.Slot], c.indexed[n.Slot] = n.Type.Size(), n.Form == kernel.Gather
	case kernel.Cast:
		return c.convert(s.args[0], n.Type)
	case kernel.Apply:
		s.loop, sig = loopFor(n.Op, sig)
		for i := range s.arity {
			s.args[i] = c.convert(s.args[i], sig.In[i])
		}
		s.dtype = sig.Out
	}
	return c.convert(c.add(s), n.Type)
}

func (c *code) convert(value int, to kernel.DType) int {
	from := c.steps[value].dtype
	if from == to {
		return value
	}
	return c.add(step{form: kernel.Cast, dtype: to, loop: kernel.Converter(to, from), args: [3]int{value}, arity: 1})
}

func (c *code) add(s step) int {
	c.steps = append(c.steps, s)
	c.widest = max(c.widest, s.dtype.Size())
	return len(c.steps) - 1
}

// assignStrips reuses the strips of dead values, so that a long expression stays in the cache.
// A Param has a strip of its own, which is filled once for many tiles.
func (c *code) assignStrips() {
	lastUse := make([]int, len(c.steps))
	for i, s := range c.steps {
		for _, arg := range s.args[:s.arity] {
			lastUse[arg] = i
		}
	}
	lastUse[c.value], lastUse[c.index] = len(c.steps), len(c.steps)
	var free []int
	for i := range c.steps {
		s := &c.steps[i]
		if last := len(free) - 1; last >= 0 && s.form != kernel.Param {
			s.strip, free = free[last], free[:last]
		} else {
			s.strip = c.strips
			c.strips++
		}
		for _, arg := range s.args[:s.arity] {
			if lastUse[arg] == i && c.steps[arg].form != kernel.Param {
				free, lastUse[arg] = append(free, c.steps[arg].strip), 0
			}
		}
	}
}
