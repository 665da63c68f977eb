package indexing

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Addition is values that are to be added to the rows of a target, across an axis, that an index names.
type Addition struct {
	Target, Index *engine.Array
	Values        engine.Operand // broadcast to Shape
	Addend        kernel.DType   // as which a device accumulates them
	Axis          int
	Shape         []int // of the rows that the index names
	Room          int   // the bytes of scratch to aim for on a device
}

// Add sends each index and its value to the first block that has the row. That block adds up the repeats,
// and sends the new rows to its replicas. The work grows with the index, and not with the target.
// The index has been through CheckIndex, and Shape has elements.
func Add(op *engine.Op, add Addition) (err error) {
	p := putter{target: add.Target, index: add.Index, repeats: true}
	p.puller = puller{op: op, axis: add.Axis, keys: keyType(add.Target.Shape()[add.Axis], add.Index.Size())}
	if add.Values.Array == nil {
		p.constant = engine.Constant(add.Values.Number)
	} else if err := p.arrange(add.Values.Array, add.Shape); err != nil {
		return err
	}
	if p.index.NDim() != 1 || p.index.SameBase(p.target) { // a round must not change the index of the next
		if p.index, err = op.Reshape(p.index, []int{-1}); err != nil {
			return err
		}
		defer op.Free(p.index)
	}
	if err := op.Settle(p.target); err != nil {
		return err
	}
	const bytesOfKeys, copiesOfRow = 64, 4
	each := bytesOfKeys + copiesOfRow*plan.Size(add.Shape)/p.index.Size()*kernel.Sum.Accumulator(add.Addend).Size()
	return p.intoFewBlocks(func(p putter) error {
		all := adder{putter: p, addend: add.Addend, room: add.Room}
		if p.index.Size() <= max(1, add.Room/each) {
			return all.round()
		}
		return all.inRounds(each)
	})
}

// inRounds adds an index whose entries take each bytes of scratch. A round cannot be taken back, so all that may find
// a device full comes before the first: the target is opened, as one write, and the room for a round is tried.
func (p adder) inRounds(each int) error {
	for {
		err := p.op.Step(p.open)
		if err == nil {
			break
		}
		if p.room /= 2; p.room < each/2 || !engine.IsFull(err) {
			return err
		}
	}
	for first, n := 0, p.index.Size(); first < n; {
		run := plan.Span(first, min(n, first+max(1, p.room/each)))
		part := p
		part.index = p.index.Part(plan.Region{run})
		if p.source != nil {
			part.source = p.source.Part(plan.Whole(p.source.Shape()).With(p.axis, run))
		}
		switch err := part.round(); {
		case err == nil:
			first += run.Count
		case engine.IsFull(err) && run.Count > 1:
			p.room /= 2
		case first > 0:
			return p.op.Abandon(p.target, err)
		default:
			return err
		}
	}
	return nil
}

// open readies the whole target for the rounds, if each device that has a part in them has their scratch to spare.
func (p *adder) open(s *engine.Step) error {
	homes, err := s.Targets(p.target)
	if err != nil {
		return err
	}
	homes = slices.Concat(homes, p.parts())
	if p.source != nil {
		homes = append(homes, p.source.Homes()...)
	}
	for _, id := range homes.Devices() {
		s.Scratch(id, 2*int64(p.room)) // for the rows, and for a band's keys
	}
	p.opened = s.Modify(p.target, []plan.Region{plan.Whole(p.target.Shape())})
	return nil
}

// adder adds the rows of one round.
type adder struct {
	putter
	addend kernel.DType
	room   int            // the bytes of scratch to aim for on a device
	opened []engine.Place // of the target, if there are several rounds
}

// bands cuts the homes into parts without a common element. A band needs room for a key for each of its rows.
func (p adder) bands(homes plan.Placement) (bands plan.Placement) {
	for i, set := range homes.Owned() {
		for _, region := range set {
			along := region[p.axis : p.axis+1]
			for _, rows := range along.Slabs(0, along.Size(), max(1, p.room/p.keys.Size())) {
				bands = append(bands, plan.Home{Device: homes[i].Device, Region: region.With(p.axis, rows[0])})
			}
		}
	}
	return bands
}

func (p adder) round() error {
	return p.carry(func(q putter, s *engine.Step) error {
		p.putter = q
		return p.add(s)
	})
}

// add is the step of one round. It sends the indices to the bands, pulls their values there, and writes the sums.
func (p adder) add(s *engine.Step) error {
	p.begin(s)
	homes, err := s.Targets(p.target)
	if err != nil {
		return err
	}
	arrivals, err := p.sendTo(p.bands(homes))
	if err != nil {
		return err
	}
	var requests []request
	for i := range arrivals {
		if a := &arrivals[i]; p.source != nil {
			a.values = s.Temporary(a.Device, p.source.DType().Size(), a.rows.region)
			requests = append(requests, request{keys: a.sources, out: a.values})
		}
	}
	if err := p.pull(requests); err != nil {
		return err
	}
	var written []plan.Region
	for i := range arrivals {
		a := &arrivals[i]
		a.values = p.addRepeats(a, len(arrivals) <= fewBlocks)
		written = append(written, a.written(p.keys)...)
	}
	if err := s.Flush(); err != nil {
		return err
	}
	places := p.opened
	if places == nil {
		places = s.Modify(p.target, written)
	} else {
		s.Overwrites()
	}
	p.write(arrivals, places)
	return nil
}

// addRepeats strikes out all but the last of equal ordinals, and returns rows of the accumulator's dtype in which that one has their sum.
// With name, it also reads the ordinals back if they are few, so that only those rows count as written.
func (p adder) addRepeats(a *arrival, name bool) engine.Place {
	s, n, wide := p.step, a.total(), kernel.Sum.Accumulator(p.addend)
	sums, each := s.Temporary(a.Device, wide.Size(), a.rows.region), rows{a.ordinals.Extent, 0}
	a.rows.store(s, sums, engine.Constant(kernel.Sum.Neutral(wide)))
	s.Phase(func() {
		slots, ordinals := s.Vector(a.Device, kernel.Int64, n), engine.Load(p.keys, a.ordinals)
		each.store(s, slots, ordinals.Cast(kernel.Int64))
		s.Call(a.Device, device.KeepLast{N: n, Keys: a.ordinals.Access.Buffer, KeyType: p.keys})
		lasts := s.Vector(a.Device, p.keys, a.Region[p.axis].Count) // only the rows that are named are set, and read
		each.scatter(s, lasts, ordinals, engine.Position([]int{n}, []int{1}).Cast(p.keys), exchange.Purpose{})
		each.store(s, slots, engine.Gather(p.keys, each.among(lasts), engine.Load(kernel.Int64, slots)).Cast(kernel.Int64))
		s.Call(a.Device, device.Accumulate{
			N: n, Rows: n, Outer: a.Region[:p.axis].Size(), Inner: a.Region[p.axis+1:].Size(),
			Keys: slots.Access.Buffer, Values: p.addends(a).Access.Buffer, Type: p.addend, Sums: sums.Access.Buffer,
		})
		if name && n <= fewRows {
			a.named = s.ReadBack(a.ordinals, p.keys)
		}
	})
	return sums
}

// addends returns an arrival's values, dense and in the dtype that a device accumulates.
func (p adder) addends(a *arrival) engine.Place {
	value := p.constant
	switch {
	case p.source != nil && p.source.DType() == p.addend:
		return a.values
	case p.source != nil:
		value = engine.Load(p.source.DType(), a.values)
	case p.row != nil:
		value = engine.Read(p.row.Spread(splice(p.target.Shape(), p.axis, 1, a.total()), 0))
	}
	addends := p.step.Temporary(a.Device, p.addend.Size(), a.rows.region)
	p.step.Run(engine.Job{
		Shape: a.rows.region.Bounds(), Value: value.Cast(p.addend), Targets: []engine.Place{addends}, Why: p.op.Purpose(exchange.Elements),
	})
	return addends
}

// write adds the old rows to the sums, and then puts the new ones in each place that has them.
func (p adder) write(arrivals []arrival, places []engine.Place) {
	s, t, wide := p.step, p.target.DType(), kernel.Sum.Accumulator(p.addend)
	var homes plan.Finder
	for _, place := range places {
		homes.Add(place.Extent)
	}
	var rowPieces, keyPieces []exchange.Piece
	var scatters []func()
	for _, a := range arrivals {
		near := slices.Collect(homes.Overlapping(a.Region))
		own := slices.IndexFunc(near, func(i int) bool { return places[i].Access.Device == a.Device && places[i].Extent.Contains(a.Region) })
		old := engine.Gather(t, a.rows.among(places[near[own]].Part(a.Region)), a.rows.each(p.keys, a.ordinals))
		fresh := s.Temporary(a.Device, t.Size(), a.rows.region)
		a.rows.store(s, fresh, engine.Apply(kernel.Add, old.Cast(wide), engine.Load(wide, a.values)).Cast(t))
		for _, i := range near {
			common, _ := a.Region.Intersect(places[i].Extent)
			r := rowsOf(common, p.axis, a.total())
			values, ordinals := fresh.Part(r.region), a.ordinals
			if on := places[i].Access.Device; on != a.Device {
				values, ordinals = s.Temporary(on, t.Size(), r.region), s.Vector(on, p.keys, a.total())
				rowPieces, keyPieces = append(rowPieces, engine.Piece(values, fresh.Part(r.region))), append(keyPieces, engine.Piece(ordinals, a.ordinals))
			}
			index := renumber(r.each(p.keys, ordinals), a.Region[p.axis], common[p.axis])
			scatters = append(scatters, func() { r.scatter(s, places[i].Part(common), index, engine.Load(t, values), exchange.Purpose{}) })
		}
	}
	s.Move(keyPieces, p.keys, p.op.Purpose(exchange.Overhead))
	s.Move(rowPieces, t, p.op.Purpose(exchange.Elements))
	for _, scatter := range scatters {
		scatter()
	}
}

// renumber turns ordinals of a range into those of a part of it. A row that the part lacks gets one out of range, which a scatter skips.
func renumber(ordinals *engine.Expr, from, to plan.Range) *engine.Expr {
	if from == to {
		return ordinals
	}
	offset := engine.Apply(kernel.Add, engine.Apply(kernel.Mul, ordinals, engine.Integer(from.Step)), engine.Integer(from.Start-to.Start))
	between := engine.Apply(kernel.Ne, engine.Apply(kernel.Mod, offset, engine.Integer(to.Step)), engine.Integer(0))
	return engine.Apply(kernel.Where, between, engine.Integer(-1), engine.Apply(kernel.FloorDiv, offset, engine.Integer(to.Step)))
}
