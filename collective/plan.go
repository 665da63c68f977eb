package collective

import (
	"cmp"
	"errors"

	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/engine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// Plan is an [AllToAllV] worked out once, for arrays shaped and laid out as send and recv. It never changes,
// so any number of goroutines may run it. It keeps two indices on the devices for each row of recv.
type Plan struct{ plan *indexing.Plan }

// NewPlan checks the index, sorts it, and sends it to the devices that have the rows. The arguments are those of
// [AllToAllV], but send and recv are neither read nor written, and later changes to index do not affect the plan.
func NewPlan(send *xp.Array, index any, recv *xp.Array) *Plan {
	p := &Plan{}
	exchangeBy("NewPlan", send, index, recv, func(op *engine.Op, send, index, recv *engine.Array) (err error) {
		p.plan, err = indexing.NewPlan(op, send, index, recv)
		return err
	})
	return p
}

// Run sets recv[k] = send[index[k]] along axis 0, and returns recv. It moves no indices. The arrays must have the
// shapes and layouts that the plan was made for, and may have other dtypes. recv may be send; a nil recv makes a new array.
func (p *Plan) Run(send, recv *xp.Array) *xp.Array {
	from, into := (*engine.Array)(send), (*engine.Array)(recv)
	err := engine.Do("Plan.Run", func(op *engine.Op) (err error) {
		if err := cmp.Or(p.check(), checkEnds(from, into)); err != nil {
			return err
		}
		into, err = p.plan.Run(op, from, into)
		return err
	})
	raise("Plan.Run", err)
	return (*xp.Array)(into)
}

// Counts returns, at [i][j], how many rows of recv's block j come from send's block i.
func (p *Plan) Counts() (counts [][]int) {
	raise("Plan.Counts", p.check())
	raise("Plan.Counts", engine.Do("Plan.Counts", func(op *engine.Op) (err error) {
		counts, err = p.plan.Counts(op)
		return err
	}))
	return counts
}

func (p *Plan) check() error {
	if p == nil || p.plan == nil {
		return errors.New("the plan is nil; make one with NewPlan")
	}
	return nil
}
