package engine

import (
	"errors"
	"io"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// Each run of a file takes a system call. Where blocks lie there in more than manyRuns, of less than shortRun bytes on
// average, the devices read or write whole slabs instead, and exchange the elements among themselves.
const manyRuns, shortRun = 1 << 14, 1 << 10

var errOnHost = errors.New("a block lies on Host")

// Share has the ranks of a job prove that they see a file, which may be nil. It is no error if they do not.
func (op *Op) Share(file *sharedfile.File) error {
	if ranks := op.fabric.Filers(); file != nil && ranks != nil {
		if err := file.Share(ranks); !errors.Is(err, sharedfile.ErrUnshared) {
			return err
		}
	}
	return nil
}

// eitherWay calls byRanks to have the ranks of an MPI job read or write a file themselves. Without a job, if stored is nil,
// or if the ranks cannot, it calls byController.
func (op *Op) eitherWay(stored *sharedfile.Elements, byRanks, byController func() error) error {
	ranks := op.fabric.Filers()
	if stored == nil || ranks == nil {
		return byController()
	}
	err := stored.File.Share(ranks)
	if err == nil {
		err = byRanks()
	}
	if IsFull(err) {
		err = errors.New("a device has no room to rearrange the elements")
	} else if !errors.Is(err, sharedfile.ErrUnshared) && !errors.Is(err, errOnHost) {
		return err
	}
	defer func(name string) { op.name = name }(op.name)
	op.name += " through the controller, as " + err.Error()
	return byController()
}

// Save writes a's elements in row-major order: either to w, or where stored says, and then it reports true.
func (op *Op) Save(a *Array, w io.Writer, stored *sharedfile.Elements) (byRanks bool, err error) {
	if err := op.Eval(a); err != nil {
		return false, err
	}
	err = op.eitherWay(stored, func() error {
		byRanks = true
		return op.writeBlocks(a, stored)
	}, func() error {
		byRanks = false
		return op.Stream(a, exchange.Elements, nil, func(_ int, slab []byte) error {
			_, err := w.Write(slab)
			return err
		})
	})
	return byRanks, err
}

func (op *Op) writeBlocks(a *Array, stored *sharedfile.Elements) error {
	if a.Size() == 0 {
		return nil
	}
	shape, t, blocks, weight := a.Shape(), a.DType(), plan.Placement{}, 1
	if partial := a.base.partial; partial != nil {
		blocks, weight = a.base.Homes, len(partial.parts)
	} else {
		for _, p := range Locate(a, plan.Whole(shape), 0) {
			blocks = append(blocks, plan.Home{Device: p.Access.Device, Region: p.Extent})
		}
	}
	whole := a.base.partial != nil || scattered(blocks, shape, t.Size())
	return op.inRounds(blocks, shape, whole, weight*t.Size(), func(s *Step, slabs []fileSlab) {
		var all, gathered []Place // located anew, since making room may drop a copy
		for _, slab := range slabs {
			var found []Place
			if a.base.partial == nil {
				found = Locate(a, slab.Region, slab.Device)
			}
			if len(found) != 1 || found[0].Access.Device != slab.Device || !found[0].dense() {
				found = []Place{s.Temporary(slab.Device, t.Size(), slab.Region)}
				gathered = append(gathered, found...)
			}
			all = append(all, found...)
		}
		if a.base.partial != nil {
			s.fold(a.base.storage, a.view, gathered, exchange.Elements)
		} else {
			s.Deliver(portionsOf(a, gathered))
		}
		s.file(all, shape, stored, t)
	})
}

func (op *Op) readBlocks(f Form, homes []Place, stored *sharedfile.Elements) error {
	blocks := make(plan.Placement, len(homes))
	for i, home := range homes {
		blocks[i] = plan.Home{Device: home.Access.Device, Region: home.Extent}
	}
	whole := scattered(blocks, f.Shape, stored.DType.Size())
	return op.inRounds(blocks, f.Shape, whole, max(f.DType.Size(), stored.DType.Size()), func(s *Step, slabs []fileSlab) {
		var all []Place
		var spread []exchange.Piece
		for _, slab := range slabs {
			takers := homes
			if !whole {
				takers = homes[slab.block:][:1]
				if own := takers[0].Part(slab.Region); own.dense() {
					all = append(all, own)
					continue
				}
			}
			straight := s.Temporary(slab.Device, f.DType.Size(), slab.Region)
			all = append(all, straight)
			for _, home := range takers {
				if part, ok := slab.Region.Intersect(home.Extent); ok {
					spread = append(spread, Piece(home, straight.Part(part)))
				}
			}
		}
		s.file(all, f.Shape, stored, f.DType)
		s.Move(spread, f.DType, op.Purpose(exchange.Elements))
	})
}

func (s *Step) file(places []Place, shape []int, stored *sharedfile.Elements, t kernel.DType) {
	file, pieces := InGo(plan.Whole(shape)), make([]exchange.Piece, len(places))
	for i, p := range places {
		pieces[i] = Piece(file, p)
	}
	s.File(pieces, stored, t, s.op.Purpose(exchange.Elements))
}

// scattered reports whether blocks lie in many short runs of a file.
func scattered(blocks plan.Placement, shape []int, size int) bool {
	file, runs, bytes := InGo(plan.Whole(shape)), 0, 0
	for _, block := range blocks.Filled() {
		runs, bytes = runs+Piece(file, file.Part(block.Region)).Runs(), bytes+block.Region.Size()*size
	}
	return runs > manyRuns && bytes/runs < shortRun
}

// fileSlab is elements that a device reads or writes at once.
type fileSlab struct {
	plan.Home
	block int // of which it is a part, unless it is a slab of the whole
}

// inRounds cuts the blocks into slabs, or else the whole shape, whose slabs their devices take in turn. In each step a device
// has a few, which bounds its scratch, and the wait for an interrupt. An element takes size bytes of that.
func (op *Op) inRounds(blocks plan.Placement, shape []int, whole bool, size int, build func(*Step, []fileSlab)) error {
	devices := blocks.Devices()
	if slices.Contains(devices, device.Host) {
		return errOnHost
	}
	perRound := max(1, int(min(slabBytes, op.fabric.Budget.Usage(devices[0]).Limit/16))/size)
	perSlab := max(1, min(perRound, receiveBytes/size))
	if whole {
		blocks = plan.Placement{{Region: plan.Whole(shape)}}
	}
	var rounds [][]fileSlab
	given, turn := map[int]int{}, 0
	for i, block := range blocks {
		for _, region := range block.Region.Slabs(0, block.Region.Size(), perSlab) {
			if whole {
				block.Device, turn = devices[turn%len(devices)], turn+1
			}
			round := given[block.Device] / perRound
			if given[block.Device] += region.Size(); round == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[round] = append(rounds[round], fileSlab{plan.Home{Device: block.Device, Region: region}, i})
		}
	}
	for _, slabs := range rounds {
		if err := op.Step(func(s *Step) error { build(s, slabs); return nil }); err != nil {
			return err
		}
	}
	return nil
}
