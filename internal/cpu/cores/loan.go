package cores

import (
	"sync"
	"unsafe"
)

// LineBytes is the size of a cache line.
const LineBytes = 64

// Loan is memory that one goroutine uses for a while.
type Loan struct{ bytes []byte }

var loans = sync.Pool{New: func() any { return new(Loan) }}

// Borrow returns n values that begin a cache line, and are not zeroed. T must hold no pointers.
func Borrow[T any](n int) ([]T, *Loan) {
	l, _ := loans.Get().(*Loan)
	if bytes := n*int(unsafe.Sizeof(*new(T))) + LineBytes; len(l.bytes) < bytes {
		l.bytes = make([]byte, bytes+bytes/4) // the next may be a little longer
	}
	first := &l.bytes[-uintptr(unsafe.Pointer(&l.bytes[0]))%LineBytes]
	return unsafe.Slice((*T)(unsafe.Pointer(first)), n), l
}

// End gives the memory back.
func (l *Loan) End() { loans.Put(l) }
