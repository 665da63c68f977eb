package display

import "github.com/xrepl-go/xrepl/internal/device"

// Devices returns a table of devices, each with its memory limit and its model.
func Devices(devices []device.Info, s Style) string {
	rows := []row{heading("device", "memory", "model")}
	for _, d := range devices {
		rows = append(rows, row{{d.Name, deviceInk(d.ID)}, plain(Bytes(d.Memory)), plain(d.Model)})
	}
	return s.renderAll(tabulate(rows))
}
