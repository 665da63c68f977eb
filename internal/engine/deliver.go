package engine

import (
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Portion is some elements of a computed array, and where they are to be copied.
type Portion struct {
	Source  *Array
	Place   // its extent is in the source's indices, and is not empty
	Repeats []Repeat
}

// portionsOf returns the portions of an array that fill places.
func portionsOf(a *Array, places []Place) (portions []Portion) {
	for _, place := range places {
		if !place.Extent.Empty() {
			portions = append(portions, Portion{Source: a, Place: place})
		}
	}
	return portions
}

// Repeat makes a portion appear several times in its buffer, Pitch elements apart.
type Repeat struct{ Times, Pitch int }

// Deliver copies portions, which have one dtype, straight to their places. However often a device
// needs an element, it gets it once, and each peer sends it one message.
func (s *Step) Deliver(portions []Portion) {
	if len(portions) == 0 {
		return
	}
	var sources []*Array
	var arrivals, twins, echoes []exchange.Piece
	places := map[*storage][]Place{}
	for _, p := range portions {
		st := p.Source.base.storage
		if places[st] == nil {
			sources = append(sources, p.Source.seenAs(plan.Identity(st.Shape)))
		}
		place, repeats := p.inBase()
		places[st], echoes = append(places[st], place), place.echoes(echoes, repeats)
	}
	story := s.Story()
	if len(sources) == 1 {
		story = s.StoryFrom(sources[0])
	}
	for _, source := range sources {
		firsts, repeats := Distinct(places[source.base.storage])
		for _, dst := range firsts {
			for _, src := range Locate(source, dst.Extent, dst.Access.Device) {
				arrivals = append(arrivals, Carry(story, source, dst, src))
			}
		}
		twins = append(twins, repeats...)
	}
	t := sources[0].DType()
	s.Move(arrivals, t, s.op.Purpose(exchange.Elements).Telling(story))
	s.Move(twins, t, exchange.Purpose{})
	s.Move(echoes, t, exchange.Purpose{})
}

// inBase returns the portion's place in the indices of its source's base. Broadcast axes become repeats.
func (p Portion) inBase() (Place, []Repeat) {
	view, repeats := p.Source.view, slices.Clip(p.Repeats)
	place := Place{view.Image(p.Extent), p.Access}
	place.Access.Strides = make([]int, len(view.Origin))
	for i, axis := range view.Axes {
		switch count, stride := p.Extent[i].Count, p.Access.Strides[i]; {
		case axis.Base == plan.NoAxis:
			repeats = append(repeats, Repeat{count, stride})
		case axis.Step < 0:
			place.Access.Offset += (count - 1) * stride
			place.Access.Strides[axis.Base] = -stride
		default:
			place.Access.Strides[axis.Base] = stride
		}
	}
	return place, repeats
}

// echoes appends the copies that repeat a place. Each reads the place itself, so they can run at once.
func (p Place) echoes(pieces []exchange.Piece, repeats []Repeat) []exchange.Piece {
	done := Piece(p, p)
	for _, r := range repeats {
		if r.Times < 2 {
			continue
		}
		done.Shape = slices.Concat([]int{r.Times}, done.Shape)
		done.To.Strides = slices.Concat([]int{r.Pitch}, done.To.Strides)
		done.From.Strides = slices.Concat([]int{0}, done.From.Strides)
		later := done
		later.Shape = slices.Concat([]int{r.Times - 1}, done.Shape[1:])
		later.To.Offset += r.Pitch
		pieces = append(pieces, later)
	}
	return pieces
}

// Clear fills places with zeros, with one launch on each device.
func (s *Step) Clear(places []Place, t kernel.DType) {
	if len(places) == 0 {
		return
	}
	j := Job{Value: Constant(kernel.Scalar{Type: t})}
	l, program := j.compile()
	boxes := map[int][]device.Box{}
	for _, p := range places {
		boxes[p.Access.Device] = append(boxes[p.Access.Device], j.boxes(p, nil)...)
	}
	for _, on := range slices.Sorted(maps.Keys(boxes)) {
		s.Launch(on, l.launch(program, boxes[on]), true)
	}
}

// Distinct returns the parts of places that no earlier place on the same device has, and the copies
// within the devices that fill the other parts from those.
func Distinct(places []Place) (firsts []Place, repeats []exchange.Piece) {
	type held struct {
		plan.Finder
		places []Place
	}
	devices := map[int]*held{}
	for _, place := range places {
		if devices[place.Access.Device] == nil {
			devices[place.Access.Device] = &held{}
		}
		h := devices[place.Access.Device]
		for i := range h.Overlapping(place.Extent) {
			common, _ := place.Extent.Intersect(h.places[i].Extent)
			repeats = append(repeats, Piece(place, h.places[i].Part(common)))
		}
		for _, part := range place.parts(h.Outside(place.Extent)) {
			h.Add(part.Extent)
			h.places, firsts = append(h.places, part), append(firsts, part)
		}
	}
	return firsts, repeats
}
