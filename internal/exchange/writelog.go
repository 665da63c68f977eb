package exchange

import (
	"cmp"
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Queued work can fail long after its operation has returned. So the fabric keeps a log of the writes that are not yet
// known to have succeeded. After a failure the devices say how far they got, and the log says what they have not written.

// writeLog is those writes, in the order of their batches.
type writeLog struct {
	log     []write
	earlier int // how many belong to earlier operations
	kept    int // how many were left by the last pruning
}

// write is some elements of a buffer that queued work is to write.
type write struct {
	device  int
	lease   uint64   // its Serial; the buffer may be lent again, to an array with other indices
	regions plan.Set // in the indices of the buffer's array; nil for all of the buffer
	// until is the device's count of work at which the write is complete. It is zero while more may be queued.
	until uint64
}

// never is the count of a write for which not all the work was queued.
const never = math.MaxUint64

// seal notes that all the work of the writes from first on has been queued, and forgets those that are complete.
func (f *Fabric) seal(first int) {
	rest := f.log[:first]
	for _, w := range f.log[first:] {
		var given, succeeded uint64
		if r := f.recoverers[w.device-device.Host]; r != nil {
			given, succeeded = r.Progress()
		}
		if w.until = cmp.Or(w.until, given); w.until > succeeded {
			rest = append(rest, w)
		}
	}
	f.log = rest
}

// EndOperation says that no more work will be queued for the writes so far.
func (f *Fabric) EndOperation() {
	if len(f.log) < 2*f.kept+256 { // the earlier ones are pruned seldom, so that a long queue costs linear time
		f.seal(f.earlier)
	} else {
		f.seal(0)
		f.kept = len(f.log)
	}
	f.earlier = len(f.log)
}
