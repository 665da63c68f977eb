package devicetest

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// large is beyond any staging buffer or piece, and a multiple of nothing.
const large = 37<<20 + 13

func testInfo(r *rig) {
	for id, d := range r.devices {
		if info := d.Info(); info.ID != id || info.Name == "" || info.Model == "" || info.Memory <= 0 {
			r.Errorf("device %d is %+v", id, info)
		}
		if route := d.RouteFrom(device.Host); route != device.Relay {
			r.Errorf("the route from the host to device %d is %d, want Relay", id, route)
		}
	}
}

func testBuffersAreApart(r *rig) {
	var live []*array
	for i := range 200 {
		live = append(live, r.upload(i%len(r.devices), kernel.Uint8, r.noise(pick(r, 1, 7, 256, 4097, 300_000))))
		if k := r.random.IntN(len(live)); i%3 == 0 {
			r.devices[live[k].device].Free(live[k].buffer)
			live = append(live[:k], live[k+1:]...)
		}
	}
	for _, a := range live {
		r.expectBytes("after other buffers came and went", a)
	}
}

func testNoRoom(r *rig) {
	before := r.upload(0, kernel.Uint8, r.noise(1000))
	if buffer, err := r.devices[0].Alloc(1 << 60); !errors.Is(err, device.ErrNoRoom) {
		r.Fatalf("allocating an exbibyte gave %v, %v; want ErrNoRoom", buffer, err)
	}
	r.expectBytes("after a refusal", before)
	p := copyProgram(kernel.Float32)
	r.check(r.newTrial("after a refusal", p, r.box(p, []int{100}, 0, plain)))
}

func testUploadAndDownload(r *rig) {
	d := r.devices[0]
	for _, size := range []int{1, 3, 255, 65_537, 4<<20 + 1, large} {
		a := r.upload(0, kernel.Uint8, r.noise(size))
		offset := r.random.IntN(min(size, 100))
		patch := r.noise(r.between((size-offset+1)/2, size-offset))
		d.Upload(a.span(offset, len(patch)), patch)
		copy(a.mirror[offset:], patch)
		r.expectBytes(fmt.Sprintf("%d bytes at %d", len(patch), offset), a)

		part := make([]byte, size-size/3)
		d.Download(part, a.span(size/3, len(part)))
		r.finish(0)
		if !bytes.Equal(part, a.mirror[size/3:]) {
			r.Errorf("the last %d of %d bytes came back changed", len(part), size)
		}
	}
}
