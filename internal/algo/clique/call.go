package clique

import (
	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// call is a call in progress. After a failure its methods do nothing, and return empty buffers.
type call struct {
	*Member
	name   string
	begun  bool // NCCL has been called
	own    []*engine.Array
	result *engine.Array // which is not freed
	err    error
}

// buffer is a row-major array that lies on the member's device, and that only the call knows.
type buffer struct {
	array *engine.Array
	dtype kernel.DType
	shape []int
	span  device.Span
}

// rows returns the memory of some rows.
func (b buffer) rows(first, count int) device.Span {
	if b.span.Bytes == 0 {
		return device.Span{}
	}
	row := b.span.Bytes / int64(b.shape[0])
	return device.Span{Buffer: b.span.Buffer, Offset: int64(first) * row, Bytes: int64(count) * row}
}

func (c *call) do(f func(op *engine.Op) error) {
	if c.err == nil {
		c.err = engine.Do(c.name, f)
	}
}

// buffer returns a new buffer, whose array fill makes. The call frees it at its end, unless it is the result.
func (c *call) buffer(t kernel.DType, shape []int, fill func(op *engine.Op, f engine.Form) (*engine.Array, error)) buffer {
	b := buffer{dtype: t, shape: shape}
	c.do(func(op *engine.Op) error {
		f, err := op.Place(t, shape, plan.On(c.on))
		if err == nil {
			b.array, err = fill(op, f)
		}
		if err == nil && b.array.Size() > 0 {
			c.own = append(c.own, b.array)
			b.span = device.Span{Buffer: engine.Locate(b.array, plan.Whole(shape), c.on)[0].Access.Buffer, Bytes: b.array.Bytes()}
			err = op.Confirm() // NCCL would send the buffer whatever became of it
		}
		return err
	})
	return b
}

func (c *call) copyOf(a *engine.Array) buffer {
	return c.buffer(a.DType(), a.Shape(), func(op *engine.Op, f engine.Form) (*engine.Array, error) { return op.Reshard(a, f) })
}

func (c *call) empty(t kernel.DType, shape []int) buffer {
	return c.buffer(t, shape, func(op *engine.Op, f engine.Form) (*engine.Array, error) {
		a, _, err := op.Allocate(f)
		return a, err
	})
}

func (c *call) issue(call device.CliqueCall) {
	if c.err == nil {
		c.begun = true
		_, c.err = c.perform(call)
	}
}

func (c *call) collect(collective device.Collective) {
	if collective.In.Bytes+collective.Out.Bytes > 0 {
		c.issue(device.CliqueCall{Verb: device.Collect, Collective: collective})
	}
}

func (c *call) transfer(sends, receives []device.Message) {
	c.issue(device.CliqueCall{Verb: device.Transfer, Sends: sends, Receives: receives})
}

// deliver makes a buffer the result, or writes it to into if that is not nil.
func (c *call) deliver(b buffer, into *engine.Array) {
	c.result = b.array
	if into != nil {
		c.result = into
		c.do(func(op *engine.Op) error {
			_, err := collect.Run(op, collect.Call{Kind: collect.Broadcast}, []collect.Rank{{Device: c.on, Source: b.array, Into: into}})
			return err
		})
	}
}

func (c *call) free() {
	_ = engine.Do(c.name, func(op *engine.Op) error { // the devices are open, so it cannot fail
		for _, a := range c.own {
			if a != c.result {
				op.Free(a)
			}
		}
		return nil
	})
}
