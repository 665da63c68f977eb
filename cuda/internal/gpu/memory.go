package gpu

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// Copies of up to quickBytes take less time than handing them to another thread.
const quickBytes = 64 << 10

// Alloc waits for queued frees only when it needs their memory.
func (d *gpuDevice) Alloc(bytes int64) (device.Buffer, error) {
	if bytes <= 0 {
		return 0, fmt.Errorf("cannot allocate %d bytes", bytes)
	}
	if bytes > d.ctx.about.Memory {
		return 0, fmt.Errorf("%w: the GPU has fewer than %d bytes", device.ErrNoRoom, bytes)
	}
	d.mu.RLock()
	overLimit := d.held+bytes > d.info.Memory
	d.mu.RUnlock()
	if overLimit {
		d.awaitFrees()
	}
	b, err := d.alloc(bytes)
	if errors.Is(err, driver.ErrOutOfMemory) {
		for _, neighbour := range d.group.devices {
			if neighbour.ctx.gpu == d.ctx.gpu {
				neighbour.awaitFrees()
			}
		}
		b, err = d.alloc(bytes)
	}
	if errors.Is(err, driver.ErrOutOfMemory) {
		return 0, fmt.Errorf("%w: the GPU refused %d bytes", device.ErrNoRoom, bytes)
	}
	return b, err
}

func (d *gpuDevice) awaitFrees() {
	_ = d.queue.Finish(d.lastFree.Load()) // a queue that has failed still frees
}

func (d *gpuDevice) alloc(bytes int64) (b device.Buffer, err error) {
	d.ctx.launching.RLock()
	defer d.ctx.launching.RUnlock()
	err = d.ctx.do(func() error {
		address, err := d.driver.Alloc((bytes + 3) &^ 3) // an atomic add to a byte changes it within its word
		if err != nil {
			return err
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.buffers == nil {
			return cmp.Or(d.driver.Free(address), queue.ErrClosed)
		}
		b = device.Buffer(address)
		d.buffers[b], d.held = bytes, d.held+bytes
		return nil
	})
	return b, err
}

func (d *gpuDevice) Free(b device.Buffer) {
	d.queue.Always(func(error) error {
		bytes, err := d.size(b)
		if err != nil {
			return err
		}
		err = d.driver.FinishStream(d.stream)
		d.mu.Lock()
		delete(d.buffers, b) // before the driver can hand the address out again
		d.held -= bytes
		d.mu.Unlock()
		return cmp.Or(err, d.driver.Free(driver.Address(b)))
	})
	d.lastFree.Store(d.queue.Record())
}

// freeAll needs an idle stream, and the context current.
func (d *gpuDevice) freeAll() (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for b := range d.buffers {
		err = cmp.Or(err, d.driver.Free(driver.Address(b)))
	}
	d.buffers, d.held = nil, 0
	return err
}

func (d *gpuDevice) size(b device.Buffer) (int64, error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	bytes, ok := d.buffers[b]
	if !ok {
		return 0, fmt.Errorf("buffer %#x is not allocated", b)
	}
	return bytes, nil
}

// address returns where a span starts, if it lies within a live buffer and has that many bytes.
func (d *gpuDevice) address(s device.Span, bytes int64) (driver.Address, error) {
	if s.Bytes != bytes {
		return 0, fmt.Errorf("cannot copy between %d bytes and %d", bytes, s.Bytes)
	}
	if bytes == 0 {
		return 0, nil
	}
	size, err := d.size(s.Buffer)
	if err == nil && (s.Offset < 0 || bytes < 0 || bytes > size-s.Offset) {
		err = fmt.Errorf("%d bytes at %d lie outside a buffer of %d", bytes, s.Offset, size)
	}
	return driver.Address(s.Buffer) + driver.Address(s.Offset), err
}

func (d *gpuDevice) Upload(dst device.Span, src []byte) {
	d.submit(len(src) <= quickBytes, func() error {
		address, err := d.address(dst, int64(len(src)))
		if err != nil {
			return err
		}
		return d.staging.upload(address, src)
	})
}

func (d *gpuDevice) Download(dst []byte, src device.Span) {
	own := d.queue.Record() + 1 // or a later one, if another goroutine comes between
	d.submit(len(dst) <= quickBytes, func() error {
		address, err := d.address(src, int64(len(dst)))
		if err != nil {
			return err
		}
		if err = d.staging.download(dst, address); err == nil && len(dst) > 0 {
			d.marks.pass(own) // the bytes came after all earlier work, so no event need say so
		}
		return err
	})
}
