package nccl

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/dynlib"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The constants of nccl.h.
const (
	success    = 0
	inProgress = 7
	octets     = 1 // ncclUint8
)

var (
	dataTypes = [kernel.NumDTypes]uintptr{
		kernel.Int8: 0, kernel.Uint8: 1, kernel.Int32: 2, kernel.Uint32: 3, kernel.Int64: 4, kernel.Uint64: 5,
		kernel.Float16: 6, kernel.Float32: 7, kernel.Float64: 8, kernel.BFloat16: 9,
	}
	reductions = [...]uintptr{kernel.Sum: 0, kernel.Prod: 1, kernel.Max: 2, kernel.Min: 3}
	meanings   = map[int]string{
		1: "a call of CUDA failed", 2: "a call of the system failed", 3: "internal error", 4: "invalid argument",
		5: "invalid usage", 6: "another process has ended, or the network has failed",
	}
)

// nonBlocking is the ncclConfig_t of version 2.14, which later ones accept.
var nonBlocking = struct {
	size           uintptr
	magic, version uint32
	blocking, next int32
}{size: 24, magic: 0xcafebeef, version: 21400, next: math.MinInt32}

// loaded is the library as it was found.
type loaded struct {
	version, lastError, newID, join, split, rank, size, settled, destroy, abort       dynlib.Function
	begin, end, allReduce, reduce, reduceScatter, broadcast, allGather, send, receive dynlib.Function
}

// Load finds NCCL 2.18 or later, once.
var Load = sync.OnceValues(func() (Library, error) {
	l, cuda := new(loaded), 0
	if library, _ := driver.Load(); library != nil { // an id can be made without a driver
		cuda = library.Version()
	}
	return l, dynlib.NCCL.Load(cuda, map[string]*dynlib.Function{
		"ncclGetVersion": &l.version, "ncclGetLastError": &l.lastError, "ncclGetUniqueId": &l.newID,
		"ncclCommInitRankConfig": &l.join, "ncclCommSplit": &l.split, "ncclCommUserRank": &l.rank, "ncclCommCount": &l.size,
		"ncclCommGetAsyncError": &l.settled, "ncclCommDestroy": &l.destroy, "ncclCommAbort": &l.abort,
		"ncclGroupStart": &l.begin, "ncclGroupEnd": &l.end, "ncclSend": &l.send, "ncclRecv": &l.receive,
		"ncclAllReduce": &l.allReduce, "ncclReduce": &l.reduce, "ncclReduceScatter": &l.reduceScatter,
		"ncclBroadcast": &l.broadcast, "ncclAllGather": &l.allGather,
	})
})

func (l *loaded) Describe() (path, version string) {
	var code int32
	l.version.Call(uintptr(unsafe.Pointer(&code)))
	return l.version.File(), fmt.Sprintf("%d.%d.%d", code/10000, code/100%100, code%100)
}

//go:uintptrescapes
func (l *loaded) call(f *dynlib.Function, args ...uintptr) error { return l.check(f.Call(args...)) }

func (l *loaded) check(result int) error {
	if result == success || result == inProgress {
		return nil
	}
	meaning := cmp.Or(meanings[result], fmt.Sprint("error ", result))
	return fmt.Errorf("NCCL: %s (%s)", meaning, cmp.Or(l.lastError.Text(0), "NCCL_DEBUG=INFO shows more"))
}

func (l *loaded) NewID() (id ID, err error) {
	err = l.call(&l.newID, uintptr(unsafe.Pointer(&id)))
	return id, err
}

// Join passes the id by value: amd64 puts it on the stack, after the six registers, and others point to it.
func (l *loaded) Join(comm *Comm, id ID, size, rank int) error {
	if runtime.GOARCH != "amd64" {
		return l.call(&l.join, uintptr(unsafe.Pointer(comm)), uintptr(size), uintptr(unsafe.Pointer(&id)), uintptr(rank), uintptr(unsafe.Pointer(&nonBlocking)))
	}
	var pinned runtime.Pinner
	pinned.Pin(comm)
	defer pinned.Unpin()
	args := []uintptr{uintptr(unsafe.Pointer(comm)), uintptr(size), uintptr(rank), uintptr(unsafe.Pointer(&nonBlocking)), 0, 0}
	for at := 0; at < len(id); at += 8 {
		args = append(args, uintptr(binary.LittleEndian.Uint64(id[at:])))
	}
	return l.call(&l.join, args...)
}

func (l *loaded) Split(comm *Comm, parent Comm, color, key int) error {
	return l.call(&l.split, uintptr(parent), uintptr(color), uintptr(key), uintptr(unsafe.Pointer(comm)), 0)
}

func (l *loaded) Place(c Comm) (rank, size int, err error) {
	var r, n int32
	err = cmp.Or(l.call(&l.rank, uintptr(c), uintptr(unsafe.Pointer(&r))), l.call(&l.size, uintptr(c), uintptr(unsafe.Pointer(&n))))
	return int(r), int(n), err
}

func (l *loaded) Group(issue func() error) error {
	if err := l.call(&l.begin); err != nil {
		return err
	}
	return cmp.Or(issue(), l.call(&l.end))
}

func (l *loaded) Collect(c Comm, call device.Collective, in, out driver.Address, s driver.Stream) error {
	from, to, comm, stream := uintptr(in), uintptr(out), uintptr(c), uintptr(s)
	t, how, size := dataTypes[call.Type], reductions[call.How], int64(call.Type.Size())
	switch call.Pattern {
	case device.AllReduce:
		return l.call(&l.allReduce, from, to, uintptr(call.In.Bytes/size), t, how, comm, stream)
	case device.Reduce:
		return l.call(&l.reduce, from, cmp.Or(to, from), uintptr(call.In.Bytes/size), t, how, uintptr(call.Root), comm, stream)
	case device.ReduceScatter:
		return l.call(&l.reduceScatter, from, to, uintptr(call.Out.Bytes/size), t, how, comm, stream)
	case device.Broadcast:
		return l.call(&l.broadcast, cmp.Or(from, to), cmp.Or(to, from), uintptr(max(call.In.Bytes, call.Out.Bytes)), octets, uintptr(call.Root), comm, stream)
	default:
		return l.call(&l.allGather, from, to, uintptr(call.In.Bytes), octets, comm, stream)
	}
}

func (l *loaded) Send(c Comm, from driver.Address, bytes int64, peer int, s driver.Stream) error {
	return l.call(&l.send, uintptr(from), uintptr(bytes), octets, uintptr(peer), uintptr(c), uintptr(s))
}

func (l *loaded) Receive(c Comm, to driver.Address, bytes int64, peer int, s driver.Stream) error {
	return l.call(&l.receive, uintptr(to), uintptr(bytes), octets, uintptr(peer), uintptr(c), uintptr(s))
}

func (l *loaded) Settled(c Comm) (bool, error) {
	var state int32
	err := l.call(&l.settled, uintptr(c), uintptr(unsafe.Pointer(&state)))
	return state == success, cmp.Or(err, l.check(int(state)))
}

func (l *loaded) Destroy(c Comm) error { return l.call(&l.destroy, uintptr(c)) }

func (l *loaded) Abort(c Comm) error { return l.call(&l.abort, uintptr(c)) }
