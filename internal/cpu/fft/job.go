package fft

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/simd"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

// job is what one transform works with.
type job[F Float] struct {
	*routines[F]
	work     []pair[F]
	parallel cores.Parallel
	batched  bool // it has only some of the lines
}

func newJob[F Float](work []F, parallel cores.Parallel) job[F] {
	r := unsafe.Pointer(&doubles[simd.Active()])
	if unsafe.Sizeof(F(0)) == 4 {
		r = unsafe.Pointer(&singles[simd.Active()])
	}
	return job[F]{(*routines[F])(r), pairs(work), parallel, false}
}

// spans shares n points out among the cores.
func (j job[F]) spans(n int, task func(from, to int)) error {
	return j.parallel(intmath.CeilDiv(n, taskPoints), func(i int) { task(i*taskPoints, min(n, (i+1)*taskPoints)) })
}

// batches gives each core a few of count things at a time, so that their points stay in its cache from step to step.
// The job that it passes on has no work memory, unless there is only one batch.
func (j job[F]) batches(count, points int, task func(j job[F], from, to int) error) error {
	each := max(1, taskPoints/points)
	if points <= maxAcross {
		each = j.roundUp(each)
	}
	if count <= each {
		return task(j, 0, count)
	}
	return j.parallel.Try(intmath.CeilDiv(count, each), func(i int) error {
		return task(job[F]{routines: j.routines, parallel: cores.Serial, batched: true}, i*each, min(count, (i+1)*each))
	})
}
