package remote_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/remote"
	"github.com/xrepl-go/xrepl/internal/remote/remotetest"
)

func says(t *testing.T, what string, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("%s: got %v, want an error with %q", what, err, word)
		}
	}
}

func TestFailureSpreadsToReceiversAlone(t *testing.T) {
	_, devices := start(t, 1, 2, 1, 1)
	var spans []device.Span
	for _, d := range devices {
		spans = append(spans, room(t, d, 100))
	}
	devices[3].Upload(device.Span{Buffer: spans[3].Buffer, Offset: 99, Bytes: 2}, noise(2))
	for _, hop := range [][2]int{{0, 3}, {3, 2}, {2, 1}} {
		pass(devices[hop[0]], spans[hop[0]], devices[hop[1]], spans[hop[1]])
	}
	devices[4].Wait(devices[1].Record())
	for id, words := range map[int][]string{
		3: {"cpu:3, on rank 2: 2 bytes at 99 lie outside"},
		2: {"cpu:2, on rank 1: device 3 has failed: 2 bytes at 99"},
		1: {"cpu:1, on rank 1", "device 3 has failed"},
		4: {"cpu:4, on rank 3: device 1 has failed"},
	} {
		_, err := read(devices[id], spans[id])
		says(t, "after a failure", err, words...)
	}
	_, err := read(devices[0], spans[0])
	must(t, err)
}

func TestEndsOfUnequalLengthFail(t *testing.T) {
	_, devices := start(t, 1, 1)
	dst := room(t, devices[1], 9)
	pass(devices[0], room(t, devices[0], 8), devices[1], dst)
	_, err := read(devices[1], dst)
	says(t, "receiving", err, "differ")
}

func TestEveryCallSaysWhyTheJobIsOver(t *testing.T) {
	for cause, end := range map[string]func(*remotetest.Job){
		"rank 1 has died":              func(j *remotetest.Job) { j.Fail(errors.New("rank 1 has died")) },
		"the link to rank 0 is broken": func(j *remotetest.Job) { _ = j.Link.Close() },
	} {
		synctest.Test(t, func(t *testing.T) {
			real, open := watch(2)
			j, devices := startWith(t, 2, open)
			src, dst, release := room(t, devices[1], 20<<20), room(t, devices[0], 20<<20), real[1].hold()
			pass(devices[1], src, devices[0], dst)
			var waiting sync.WaitGroup
			waiting.Go(func() { says(t, "waiting for an exchange", devices[0].Finish(devices[0].Record()), cause) })
			waiting.Go(func() {
				_, err := read(devices[1], src)
				says(t, "waiting for room", err, cause)
			})
			synctest.Wait()
			end(j)
			waiting.Wait()
			_, err := devices[0].Alloc(8)
			says(t, "allocating", err, cause)
			_, _, err = devices[0].Prepare(device.KeepLast{N: 1})
			says(t, "preparing", err, cause)
			must(t, errors.Join(devices[0].Close(), devices[1].Close()))
			if err := j.End(); !errors.Is(err, remote.ErrBusy) {
				t.Errorf("ranks with endless work ended with %v", err)
			}
			release()
		})
	}
}

// cramped is a device whose hardware has less room than its limit says.
type cramped struct {
	cpuDevice
	mu    sync.Mutex
	free  int64
	sizes map[device.Buffer]int64
}

func newCramped(free int64) *cramped {
	return &cramped{cpuDevice: cpu.Open(1, 1<<30)[0].(cpuDevice), free: free, sizes: map[device.Buffer]int64{}}
}

func (c *cramped) Alloc(bytes int64) (device.Buffer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if bytes > c.free {
		return 0, device.ErrNoRoom
	}
	b, err := c.cpuDevice.Alloc(bytes)
	c.free, c.sizes[b] = c.free-bytes, bytes
	return b, err
}

func (c *cramped) Free(b device.Buffer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.free += c.sizes[b]
	c.cpuDevice.Free(b)
}

func TestHardwareRefusesEvenSmallBuffersInTime(t *testing.T) {
	const size, buffers = 300_000, 100
	j, devices := startWith(t, 1, func(int) ([]device.Device, error) { return []device.Device{newCramped(size * buffers)}, nil })
	granted := 0
	for ; granted <= buffers; granted++ {
		b, err := devices[0].Alloc(size)
		if errors.Is(err, device.ErrNoRoom) {
			break
		}
		must(t, err)
		devices[0].Upload(device.Span{Buffer: b, Bytes: 1}, noise(1))
	}
	if granted != buffers {
		t.Errorf("%d buffers were granted, and there is room for %d", granted, buffers)
	}
	must(t, devices[0].Finish(devices[0].Record()))
	must(t, j.End())
}

func TestARankServesNoMoreDevicesThanTheLimit(t *testing.T) {
	count := 100
	j, devices := startWith(t, 2, func(int) ([]device.Device, error) { return cpu.Open(count, 1<<20), nil })
	count++
	_, err := j.Open("cpu", 0)
	says(t, "opening", err, "100 devices, not 101")
	from, to := devices[99], devices[199]
	pass(from, room(t, from, 8), to, room(t, to, 8))
	must(t, errors.Join(to.Finish(to.Record()), j.End()))
}

func TestRefusalToOpenKeepsTheDevices(t *testing.T) {
	var refusal error
	j, old := startWith(t, 2, func(rank int) ([]device.Device, error) {
		if rank == 1 && refusal != nil {
			return nil, refusal
		}
		return cpu.Open(1, 1<<30), nil
	})
	refusal = errors.New("no GPU")
	_, err := j.Open("gpu", 0)
	says(t, "opening", err, "rank 1: no GPU")
	pass(old[0], room(t, old[0], 8), old[1], room(t, old[1], 8))
	must(t, old[1].Finish(old[1].Record()))

	refusal = nil
	devices, err := j.Open("cpu", 0)
	must(t, errors.Join(err, old[0].Close(), old[1].Close()))
	_, err = old[0].Alloc(8)
	says(t, "an old device", err, "closed")
	_, err = read(devices[1], room(t, devices[1], 8))
	must(t, errors.Join(err, j.End()))
}
