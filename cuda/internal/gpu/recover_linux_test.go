package gpu

import (
	"errors"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
)

func TestADeviceGoesOnAfterARefusedCall(t *testing.T) {
	d := open(t, new(fake).config(1), 1)[0]
	r, span, got := d.(device.Recoverer), alloc(t, d, 2), make([]byte, 2)
	d.Upload(span, []byte{1, 2})
	good, _ := r.Progress()
	d.Upload(span, nil)
	d.Upload(span, []byte{3, 4})
	skipped := d.Record()
	expectFailure(t, d, "cannot copy")
	if _, succeeded := r.Progress(); succeeded != good {
		t.Errorf("%d pieces of work have succeeded, want %d", succeeded, good)
	}
	must(t, r.Recover())
	must(t, d.Finish(skipped))
	d.Download(got, span)
	if must(t, d.Finish(d.Record())); !slices.Equal(got, []byte{1, 2}) {
		t.Errorf("the buffer holds %v, want what it did before the failure", got)
	}
}

// faulting is a driver whose GPUs report an error when they are waited for.
type faulting struct {
	*fake
	err error
}

func (f *faulting) FinishEvent(driver.Event) error { return f.err }

func TestAnErrorThatAGPUReportsLateLosesAllDevices(t *testing.T) {
	f := &faulting{fake: new(fake)}
	config := f.config(2)
	config.Driver = f
	devices := open(t, config, 2)
	f.err = errors.New("an illegal address")
	devices[0].Upload(alloc(t, devices[0], 1), []byte{1})
	expectFailure(t, devices[0], "illegal address")
	for id, d := range devices {
		if err := d.(device.Recoverer).Recover(); !errors.Is(err, f.err) {
			t.Errorf("device %d: got %v", id, err)
		}
	}
}
