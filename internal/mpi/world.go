package mpi

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/dynlib"
)

// World is this process's place among all that the launcher started.
type World struct {
	library    *Library
	rank, size int
	cudaAware  bool
	wake       chan struct{} // tells the poller of a new request

	mu      sync.Mutex
	around  func(f func() error) error // or nil; see Within
	failure error
	pending
}

// Init joins the job. A process can do so once.
func (l *Library) Init() (*World, error) {
	defer keepSignalHandlers()()
	var provided, rank, size int32
	if code := l.initThread.Call(0, 0, l.serialized, uintptr(unsafe.Pointer(&provided))); code != 0 {
		return nil, fmt.Errorf("%s does not start: MPI_Init_thread returned %d", l.Version, code)
	}
	if uintptr(provided) < l.serialized {
		return nil, fmt.Errorf("%s was built without threads; use an MPI that has MPI_THREAD_SERIALIZED", l.Path)
	}
	if err := cmp.Or(
		l.check(&l.setHandler, l.setHandler.Call(l.world, l.errorsReturn)),
		l.check(&l.rank, l.rank.Call(l.world, uintptr(unsafe.Pointer(&rank)))),
		l.check(&l.size, l.size.Call(l.world, uintptr(unsafe.Pointer(&size)))),
	); err != nil {
		return nil, err
	}
	w := &World{library: l, rank: int(rank), size: int(size), wake: make(chan struct{}, 1)}
	if query := l.optional("MPIX_Query_cuda_support"); query != nil {
		w.cudaAware = query.Call() == 1
	}
	go w.poll()
	return w, nil
}

// Rank returns this process's number.
func (w *World) Rank() int { return w.rank }

// Size returns the number of ranks.
func (w *World) Size() int { return w.size }

// CUDAAware says whether the library reports that it takes addresses in a GPU's memory.
func (w *World) CUDAAware() bool { return w.cudaAware }

// Within wraps each later poll of the library in a call of around, which can make a GPU's context current. Nil ends that.
func (w *World) Within(around func(f func() error) error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.around = around
}

// Finalize leaves the job, together with all other ranks. Requests that are still open fail.
func (w *World) Finalize() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure != nil {
		return w.failure
	}
	w.fail(errors.New("the MPI job has ended"))
	if code := w.library.finalize.Call(); code != 0 {
		return fmt.Errorf("MPI_Finalize returned %d", code)
	}
	return nil
}

// Exit ends the process as a C program does, after Finalize. MPICH takes leave of its launcher only then, and that
// kills the other ranks and forgets their statuses if one ends without doing so.
func (w *World) Exit(status int) {
	if exit := w.library.optional("exit"); exit != nil {
		exit.Call(uintptr(status))
	}
	os.Exit(status)
}

// Barrier waits for all ranks. Like Allreduce and Alltoall it is MPI's own blocking call, which benchmarks compare with.
func (w *World) Barrier() error { return w.block(&w.library.barrier, w.library.world) }

// Allreduce gives each rank the sum of all ranks' values.
func (w *World) Allreduce(sums, values []float32) error {
	l := w.library
	return w.block(&l.allreduce, uintptr(unsafe.Pointer(&values[0])), uintptr(unsafe.Pointer(&sums[:len(values)][0])),
		uintptr(len(values)), l.floatType, l.sum, l.world)
}

// Alltoall sends each rank its equal part of the values.
func (w *World) Alltoall(received, values []float32) error {
	l, part := w.library, uintptr(len(values)/w.size)
	return w.block(&l.alltoall, uintptr(unsafe.Pointer(&values[0])), part, l.floatType,
		uintptr(unsafe.Pointer(&received[:len(values)][0])), part, l.floatType, l.world)
}

//go:uintptrescapes
func (w *World) block(f *dynlib.Function, args ...uintptr) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure != nil {
		return w.failure
	}
	return w.library.check(f, f.Call(args...))
}
