package collective

import (
	"errors"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/ranks"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// Run calls f once for each device, side by side, and returns the first failure. Rank r has device r.
//
// Ranks that disagree on a call, its op, root, algorithm, shape or dtype, that wait for each other or for
// a rank that has returned, or that panic, get one error that says what each rank was doing. Their calls then
// panic with it, which unwinds them. After a failure, Run waits only briefly for ranks that are busy elsewhere.
func Run(f func(c *Comm)) error {
	if f == nil {
		return &xp.Error{Op: "Run", Err: errors.New("the function is nil")}
	}
	size := 0
	err := engine.Do("Run", func(op *engine.Op) error {
		size = op.NumDevices()
		return nil
	})
	if err != nil {
		return &xp.Error{Op: "Run", Err: err}
	}
	if failure := ranks.Run(size, func(s *ranks.Seat[*share]) { f(&Comm{amongGoroutines{s}, s.Rank()}) }); failure != nil {
		return &xp.Error{Op: "Run", Err: failure}
	}
	return nil
}
