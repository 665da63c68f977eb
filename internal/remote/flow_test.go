package remote_test

import (
	"bytes"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/remote"
)

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data) // never fails
	return data
}

func room(t testing.TB, d device.Device, bytes int) device.Span {
	t.Helper()
	b, err := d.Alloc(int64(bytes))
	must(t, err)
	return device.Span{Buffer: b, Bytes: int64(bytes)}
}

func read(d device.Device, s device.Span) ([]byte, error) {
	data := make([]byte, s.Bytes)
	d.Download(data, s)
	return data, d.Finish(d.Record())
}

// pass sends a message from one device to another.
func pass(from device.Device, src device.Span, to device.Device, dst device.Span) {
	from.Exchange([]device.Message{{Peer: to.Info().ID, Span: src}}, nil)
	to.Exchange(nil, []device.Message{{Peer: from.Info().ID, Span: dst}})
}

type cpuDevice interface {
	device.Device
	device.Lender
}

// watched is a CPU device that counts the bytes of uploads that it has been given, and can be held up.
type watched struct {
	cpuDevice
	given atomic.Int64
}

func (w *watched) Upload(dst device.Span, src []byte) {
	w.given.Add(dst.Bytes)
	w.cpuDevice.Upload(dst, src)
}

func (w *watched) hold() (release func()) {
	released := make(chan struct{})
	w.Lend(func(func(device.Span) ([]byte, error), error) error { <-released; return nil })
	return func() { close(released) }
}

func watch(ranks int) (all []*watched, open func(rank int) ([]device.Device, error)) {
	for range ranks {
		all = append(all, &watched{cpuDevice: cpu.Open(1, 1<<30)[0].(cpuDevice)})
	}
	return all, func(rank int) ([]device.Device, error) { return []device.Device{all[rank]}, nil }
}

func TestLongTransfersGoInPieces(t *testing.T) {
	const piece = 5000
	remote.LowerSizes(t, 3000, piece, 40_000)
	j, devices := start(t, 1, 1, 1)
	for _, size := range []int{1, 2999, 3000, 3001, piece, piece + 1, 1_000_003} {
		data, src, dst := noise(size), room(t, devices[1], size), room(t, devices[2], size)
		devices[1].Upload(src, data)
		pass(devices[1], src, devices[2], dst)
		if got, err := read(devices[2], dst); err != nil || !bytes.Equal(got, data) {
			t.Errorf("%d bytes came back changed: %v", size, err)
		}
	}
	if longest := j.Network.Longest(); longest != piece {
		t.Errorf("the longest message had %d bytes, want %d", longest, piece)
	}
}

func TestSlowRankHoldsBackItsCallerAlone(t *testing.T) {
	const chunk, window, size = 1000, 20_000, 200_000
	remote.LowerSizes(t, chunk, 1<<20, window)
	synctest.Test(t, func(t *testing.T) {
		real, open := watch(3)
		j, devices := startWith(t, 3, open)
		data, dst, release := noise(size), room(t, devices[1], size), real[1].hold()
		go devices[1].Upload(dst, data)
		synctest.Wait()
		if given := real[1].given.Load(); given == 0 || given > window*5/4+chunk {
			t.Errorf("a rank that stands still was given %d bytes, with a window of %d", given, window)
		}
		_, err := read(devices[2], room(t, devices[2], size))
		must(t, err)
		release()
		synctest.Wait()
		if got, err := read(devices[1], dst); err != nil || !bytes.Equal(got, data) {
			t.Errorf("the upload came back changed: %v", err)
		}
		must(t, j.End())
	})
}

func TestBatchLeavesThoughNobodyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		real, open := watch(2)
		j, devices := startWith(t, 2, open)
		dst, before := room(t, devices[1], 8), j.Traffic()
		for range 100 {
			devices[1].Upload(dst, noise(8))
		}
		time.Sleep(time.Millisecond) // of the bubble's clock
		if given, batches := real[1].given.Load(), j.Traffic().Batches-before.Batches; given != 800 || batches != 1 {
			t.Errorf("%d bytes arrived in %d batches, want 800 in 1", given, batches)
		}
		must(t, j.End())
	})
}

func TestFinishDoesNotWaitForLaterEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		real, open := watch(2)
		j, devices := startWith(t, 2, open)
		spans, events := []device.Span{room(t, devices[0], 8), room(t, devices[1], 8)}, []device.Event{}
		for i, d := range devices {
			d.Upload(spans[i], noise(8))
			events = append(events, d.Record())
		}
		// Its peer has not come to this step, so device 1 stands still in it.
		devices[1].Exchange(nil, []device.Message{{Peer: 0, Span: spans[1]}})
		devices[1].Record()
		for i, d := range devices {
			must(t, d.Finish(events[i]))
		}
		if real[1].given.Load() != 8 {
			t.Error("Finish returned before the upload")
		}
		devices[0].Exchange([]device.Message{{Peer: 1, Span: spans[0]}}, nil)
		must(t, j.End())
	})
}
