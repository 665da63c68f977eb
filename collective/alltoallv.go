package collective

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/tasks"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// AllToAllV sets recv[k] = send[index[k]] along axis 0, and returns recv. Indices are global and may repeat;
// index is an integer array or a Go slice. The three may have any layouts, and recv may be send.
// A nil recv makes a new array, laid out as the result of Take is.
//
// Only the elements that change device move. The indices and counts that steer them are overhead.
func AllToAllV(send *xp.Array, index any, recv *xp.Array) *xp.Array {
	result := (*engine.Array)(recv)
	exchangeBy("AllToAllV", send, index, recv, func(op *engine.Op, send, index, recv *engine.Array) (err error) {
		if recv != nil {
			return indexing.TakeInto(op, send, index, tasks.Target(recv))
		}
		result, err = indexing.Take(op, send, index, 0)
		return err
	})
	return (*xp.Array)(result)
}

// exchangeBy runs an operation on the arguments of AllToAllV, or panics.
func exchangeBy(name string, send *xp.Array, index any, recv *xp.Array, run func(op *engine.Op, send, index, recv *engine.Array) error) {
	if a, ok := index.(*xp.Array); ok {
		index = (*engine.Array)(a)
	}
	from, into := (*engine.Array)(send), (*engine.Array)(recv)
	err := engine.Do(name, func(op *engine.Op) error {
		if err := checkEnds(from, into); err != nil {
			return err
		}
		rows, err := call.Array(op, index)
		if err != nil {
			return fmt.Errorf("index: %w", err)
		}
		return run(op, from, rows, into)
	})
	raise(name, err)
}

// checkEnds refuses a send that is no array, and a recv that is neither an array nor nil.
func checkEnds(send, recv *engine.Array) error {
	if err := send.Check(); err != nil {
		return fmt.Errorf("send: %w", err)
	}
	if err := recv.Check(); err != nil && recv != nil {
		return fmt.Errorf("recv: %w", err)
	}
	return nil
}
