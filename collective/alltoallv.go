package collective

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// AllToAllV sets recv[k] = send[index[k]] along axis 0, and returns recv. Indices are global and may repeat;
// index is an integer array or a Go slice. The three may have any layouts, and recv may be send.
// A nil recv makes a new array, laid out as the result of Take is.
//
// Only the elements that change device move. The indices and counts that steer them are overhead.
func AllToAllV(send *xp.Array, index any, recv *xp.Array) *xp.Array {
	if a, ok := index.(*xp.Array); ok {
		index = (*engine.Array)(a)
	}
	from, into := (*engine.Array)(send), (*engine.Array)(recv)
	err := engine.Do("AllToAllV", func(op *engine.Op) error {
		if err := from.Check(); err != nil {
			return fmt.Errorf("send: %w", err)
		}
		rows, err := call.Array(op, index)
		if err != nil {
			return fmt.Errorf("index: %w", err)
		}
		if into == nil {
			into, err = indexing.Take(op, from, rows, 0)
			return err
		}
		if err := into.Check(); err != nil {
			return fmt.Errorf("recv: %w", err)
		}
		return indexing.TakeInto(op, from, rows, into)
	})
	if err != nil {
		panic(&xp.Error{Op: "AllToAllV", Err: err})
	}
	return (*xp.Array)(into)
}
