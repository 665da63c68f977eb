package exchange

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// Filers returns the first device of each rank, or none unless the devices are a job's and hold values.
func (f *Fabric) Filers() (ranks []sharedfile.Filer) {
	for _, d := range f.devices {
		if filer, ok := d.(sharedfile.Filer); ok && !f.dry && d.Info().Rank >= len(ranks) {
			ranks = append(ranks, filer)
		}
	}
	return ranks
}

// File adds copies between a shared file and devices, which their ranks make side by side. Each piece's To is a place
// in the file, and its From one on a device that is dense in the file's order, whichever way the elements go.
// The ledger has the file on Host, as it has without a job.
func (b *Batch) File(pieces []Piece, e *sharedfile.Elements, t kernel.DType, why Purpose) {
	var errands []sharedfile.Errand
	numbers, points := map[int]int{}, map[int]int{} // by device
	for _, p := range pieces {
		box, on := p.box(), p.From.Device
		if points[on] == 0 {
			numbers[on], errands = len(errands), append(errands, sharedfile.Errand{Device: b.fabric.Device(on).(sharedfile.Filer)})
		}
		points[on] += box.Points()
		errand, file := &errands[numbers[on]], box.Operands[to]
		errand.Pieces = append(errand.Pieces, sharedfile.Piece{
			Span: spanOf(p.From, box.Points(), t.Size()), First: file.Offset, Shape: box.Shape, Strides: file.Strides,
		})
	}
	b.commands = append(b.commands, func() error {
		if err := e.Transfer(errands, t); err != nil {
			return err
		}
		b.fabric.ledger.step++
		total := 0
		for _, errand := range errands {
			on := errand.Device.Info().ID
			source, target := device.Host, on
			if total += points[on]; e.File.New {
				source, target = target, source
			}
			b.fabric.ledger.moved(source, target, int64(points[on]*t.Size()), why)
		}
		return e.File.Advance(total * e.DType.Size())
	})
}
