package interp

import (
	"fmt"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/xarray"
)

func (s *Session) showDevices(command) error {
	var infos []device.Info
	err := engine.Do("Devices", func(op *engine.Op) error {
		for id := range op.NumDevices() {
			info, _, _ := op.Device(id) // it exists
			infos = append(infos, info)
		}
		return nil
	})
	if err == nil {
		s.print(display.Devices(infos, s.style()))
	}
	return err
}

// devicesAndHost opens the devices if need be, and panics if it cannot.
func devicesAndHost() []xarray.Device {
	return append(xarray.Devices(), xarray.Device{ID: xarray.Host, Name: "host", Memory: xarray.Memory(xarray.Host).Limit})
}

func deviceNames() map[int]string {
	names := map[int]string{}
	for _, d := range devicesAndHost() {
		names[d.ID] = d.Name
	}
	return names
}

func (s *Session) showMemory(command) error {
	return xarray.Try(func() {
		xarray.Collect() // so that "in use" is what can still be reached
		rows := []string{"device\tin use\tcached\tpeak\tlimit"}
		use := func(d xarray.Device) (name, text string) {
			m := xarray.Memory(d.ID)
			return d.Name, strings.Join([]string{display.Bytes(m.InUse), display.Bytes(m.Cached), display.Bytes(m.Peak), display.Bytes(m.Limit)}, "\t")
		}
		for name, d := range display.Alike(devicesAndHost(), use) {
			_, text := use(d)
			rows = append(rows, name+"\t"+text)
		}
		s.printColumns(rows)
	})
}

// footprint says what an array is, and how much of it each device holds.
func footprint(array *engine.Array) string {
	var shares []display.Share
	for _, d := range devicesAndHost() {
		if bytes := array.BytesOn(d.ID); bytes > 0 {
			shares = append(shares, display.Share{Device: d.Name, Bytes: bytes})
		}
	}
	text := strings.TrimSpace(fmt.Sprintf("%s%v  %s", array.DType(), array.Shape(), display.Shares(shares)))
	if stateOf(array).Loss != "" {
		text += "  has lost elements"
	}
	return text
}
