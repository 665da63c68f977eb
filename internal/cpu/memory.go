package cpu

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/vector"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

const (
	alignment = cores.LineBytes // of buffers and strips; it suits the widest vector too
	// Buffers from this size are mapped from the system, which can refuse them and takes them back at once.
	mappedBytes = 1 << 18
	// A result of this size is written past the caches, which would not keep it until it is read.
	streamedBytes = 8 << 20
)

var mapped atomic.Int64

// Mapped returns the bytes of all CPU devices' buffers that lie outside Go's heap.
func Mapped() int64 { return mapped.Load() }

// memory is a device's buffers. A handle is never used twice.
type memory struct {
	mu      sync.RWMutex
	buffers map[device.Buffer][]byte
	last    device.Buffer
}

func (m *memory) alloc(bytes int64) (device.Buffer, error) {
	var data []byte
	switch {
	case bytes <= 0:
		return 0, fmt.Errorf("cannot allocate %d bytes", bytes)
	case bytes < mappedBytes:
		data = alignedBytes(int(bytes))
	default:
		var err error
		if data, err = mapPages(int(bytes)); err != nil {
			return 0, fmt.Errorf("%w: the system refused %d bytes: %w", device.ErrNoRoom, bytes, err)
		}
		mapped.Add(bytes)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.buffers == nil {
		m.buffers = map[device.Buffer][]byte{}
	}
	m.last++
	m.buffers[m.last] = data
	return m.last, nil
}

func (m *memory) free(b device.Buffer) error {
	m.mu.Lock()
	data, ok := m.buffers[b]
	delete(m.buffers, b)
	m.mu.Unlock()
	if !ok {
		return notAllocated(b)
	}
	return release(data)
}

func (m *memory) freeAll() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	var err error
	for _, data := range m.buffers {
		err = errors.Join(err, release(data))
	}
	m.buffers = nil
	return err
}

func (m *memory) buffer(b device.Buffer) ([]byte, error) {
	m.mu.RLock()
	data, ok := m.buffers[b]
	m.mu.RUnlock()
	if !ok {
		return nil, notAllocated(b)
	}
	return data, nil
}

func (m *memory) span(s device.Span) ([]byte, error) {
	if s.Bytes == 0 {
		return nil, nil
	}
	data, err := m.buffer(s.Buffer)
	if err != nil {
		return nil, err
	}
	if s.Offset < 0 || s.Bytes < 0 || s.Bytes > int64(len(data))-s.Offset {
		return nil, fmt.Errorf("%d bytes at %d lie outside a buffer of %d", s.Bytes, s.Offset, len(data))
	}
	return data[s.Offset:][:s.Bytes], nil
}

func notAllocated(b device.Buffer) error { return fmt.Errorf("buffer %d is not allocated", b) }

func release(data []byte) error {
	if len(data) < mappedBytes {
		return nil
	}
	mapped.Add(-int64(len(data)))
	return unmapPages(data)
}

func alignedBytes(n int) []byte {
	data := make([]byte, n+alignment-1)
	return data[-uintptr(start(data))%alignment:][:n]
}

func start(data []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(data)) }

func elements[T any](p unsafe.Pointer, n int) []T { return unsafe.Slice((*T)(p), n) }

// copyBytes copies on all cores, since one core cannot fill the memory's bandwidth.
func copyBytes(dst, src []byte) error {
	const piece = 1 << 20
	switch {
	case len(dst) != len(src):
		return fmt.Errorf("cannot copy %d bytes into %d", len(src), len(dst))
	case len(src) <= piece:
		copy(dst, src)
		return nil
	}
	return parallel(intmath.CeilDiv(len(src), piece), func(i int) {
		to, from := dst[i*piece:], src[i*piece:min(len(src), (i+1)*piece)]
		if len(src) < streamedBytes {
			copy(to, from)
			return
		}
		vector.Stream(to, from)
		vector.Fence()
	})
}
