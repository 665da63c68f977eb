package render

import (
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestFewRowsOfFloatsAreAddedInAFixedOrder(t *testing.T) {
	for n := 1; n < 1<<33; n += n/3 + 1 {
		for width := 1; width < 1<<20; width += width/2 + 1 {
			for _, rows := range []int{1, 10, 255, 256} {
				r := device.Accumulate{Type: kernel.Float64, N: n, Rows: rows, Outer: 1, Inner: width}
				if lanes, copies := accumulateLanes(r); lanes != copies {
					t.Fatalf("%+v: %d lanes share %d copies", r, lanes, copies)
				}
			}
		}
	}
}
