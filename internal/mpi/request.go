package mpi

import (
	"runtime"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/dynlib"
)

// MaxTag is the largest tag that every MPI takes.
const MaxTag = 1<<15 - 1

// pieceBytes keeps MPI's counts below 2^31.
var pieceBytes int64 = 1 << 30

// Request is a send or a receive that has begun. Its memory must stay as it is until it is done.
type Request struct {
	done   chan struct{}
	err    error
	pieces int
	bytes  int64
	pinner runtime.Pinner
}

// Wait blocks until the request is done.
func (r *Request) Wait() error {
	<-r.done
	return r.err
}

func (r *Request) finish(err error) {
	r.pinner.Unpin()
	r.err, r.pieces = err, 0
	close(r.done)
}

// Send begins to send data. The receiver asks for the same number of bytes or, up to 1 GiB, for more.
func (w *World) Send(peer, tag int, data []byte) *Request {
	return w.beginSlice(&w.library.isend, peer, tag, data)
}

// Receive begins to receive into data.
func (w *World) Receive(peer, tag int, data []byte) *Request {
	return w.beginSlice(&w.library.irecv, peer, tag, data)
}

// SendAt is Send for memory that is not Go's. An address on a GPU needs CUDAAware.
func (w *World) SendAt(peer, tag int, address uintptr, bytes int64) *Request {
	return w.begin(&w.library.isend, peer, tag, address, &Request{bytes: bytes})
}

// ReceiveAt is Receive for memory that is not Go's.
func (w *World) ReceiveAt(peer, tag int, address uintptr, bytes int64) *Request {
	return w.begin(&w.library.irecv, peer, tag, address, &Request{bytes: bytes})
}

func (w *World) beginSlice(f *dynlib.Function, peer, tag int, data []byte) *Request {
	r := &Request{bytes: int64(len(data))}
	r.pinner.Pin(unsafe.SliceData(data))
	return w.begin(f, peer, tag, uintptr(unsafe.Pointer(unsafe.SliceData(data))), r)
}

func (w *World) begin(f *dynlib.Function, peer, tag int, address uintptr, r *Request) *Request {
	r.done = make(chan struct{})
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure != nil {
		r.finish(w.failure)
		return r
	}
	l := w.library
	for at := int64(0); at == 0 || at < r.bytes; at += pieceBytes {
		code := f.Call(address+uintptr(at), uintptr(min(pieceBytes, r.bytes-at)), l.byteType, uintptr(peer), uintptr(tag),
			l.world, uintptr(unsafe.Pointer(w.add(r))))
		if code != 0 {
			w.fail(l.check(f, code))
			break
		}
	}
	select {
	case w.wake <- struct{}{}:
	default:
	}
	return r
}
