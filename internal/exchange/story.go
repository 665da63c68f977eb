package exchange

import (
	"math/big"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// What stories keep at most, so that a large or a long piece of work costs little more for being told.
const (
	MaxStories = 128 // steps of one meter
	MaxParcels = 24  // of a story
	maxHeld    = 16  // chunks of a holder
	maxValues  = 16  // of a chunk
	maxReads   = 128 // chunks whose values a story reads at once
)

// Story says which elements the transfers of a step carry, and what the devices hold. It comes from the planner that adds
// those transfers, and reaches the journal in their Purpose. Nil is the story that nobody has asked for.
type Story struct {
	Parcels     []Parcel
	MoreParcels int
	// Before is empty where an earlier step, or After, tells it.
	Before, After []Holder
	Ranks         int // that contribute, if any do

	unread []unread
}

// Chunk is some elements with the same history.
type Chunk struct {
	Array  int // the Base of the footprint of the array whose indices Region has, or 0
	Shape  []int
	DType  kernel.DType
	Region plan.Region
	Ranks  *big.Int // a bit for each rank whose contribution it has, or nil
	Values []byte   // in row-major order, if they are few and have been read
	// Unplaced says that only the size of Region means anything, as where the data decides which elements move.
	Unplaced bool
}

// Parcel is a chunk that one device sends to another.
type Parcel struct {
	From, To int
	*Chunk
	Combined string // by which reduction, or empty for a copy
}

// Holder is a device, or a rank on it, and its chunks.
type Holder struct {
	Device, Rank int // the rank is the device's ID, unless the step is a collective's
	Held         []Held
	More         int
}

// Held is a chunk that a holder has.
type Held struct {
	*Chunk
	New bool // the step has brought or changed it
}

type unread struct {
	*Chunk
	at device.Access
}

// Story returns an empty story if a meter wants one, or else nil.
func (b *Batch) Story() *Story {
	l := b.fabric.ledger
	if !l.journals() {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if slices.ContainsFunc(l.meters, func(m *Meter) bool { return m.stories && m.steps < MaxStories }) {
		return &Story{}
	}
	return nil
}

// Telling returns the purpose with a story, which may be nil.
func (p Purpose) Telling(s *Story) Purpose {
	p.Story = s
	return p
}

// Send adds a parcel, unless it stays on its device.
func (s *Story) Send(p Parcel) {
	switch {
	case p.From == p.To:
	case len(s.Parcels) < MaxParcels:
		s.Parcels = append(s.Parcels, p)
	default:
		s.MoreParcels++
	}
}

// plainStory tells what can be told of any pieces: their sizes and their values.
func (b *Batch) plainStory(pieces []Piece, t kernel.DType) *Story {
	s := b.Story()
	for i := 0; s != nil && i < len(pieces); i++ {
		if p := pieces[i]; p.From.Device != p.To.Device {
			c := &Chunk{DType: t, Region: plan.Whole(p.Shape), Unplaced: true}
			s.Send(Parcel{From: p.From.Device, To: p.To.Device, Chunk: c})
			s.Locate(c, p.To)
		}
	}
	return s
}

// Hold adds a chunk to one of some holders, which are in the order of their devices and ranks.
func Hold(holders []Holder, on, rank int, held Held) []Holder {
	at, found := slices.BinarySearchFunc(holders, []int{on, rank}, func(h Holder, key []int) int {
		return slices.Compare([]int{h.Device, h.Rank}, key)
	})
	if !found {
		holders = slices.Insert(holders, at, Holder{Device: on, Rank: rank})
	}
	switch h := &holders[at]; {
	case len(h.Held) > 0 && h.Held[len(h.Held)-1].absorb(held):
	case len(h.Held) < maxHeld:
		h.Held = append(h.Held, held)
	default:
		h.More++
	}
	return holders
}

// absorb takes in a neighbour, if only their indices tell the two apart.
func (h *Held) absorb(next Held) bool {
	if h.New != next.New || h.Array != next.Array || h.Ranks != nil || next.Ranks != nil || !slices.Equal(h.Shape, next.Shape) ||
		min(h.Region.Size(), next.Region.Size()) <= maxValues {
		return false
	}
	both := plan.SetOf(h.Region).Union(next.Region)
	if len(both) == 1 {
		h.Chunk = &Chunk{Array: h.Array, Shape: h.Shape, DType: h.DType, Region: both[0]}
	}
	return len(both) == 1
}

// Locate says where a chunk's values lie at the next Read of the story.
func (s *Story) Locate(c *Chunk, at device.Access) {
	if c.Region.Size() <= maxValues && len(s.unread) < maxReads {
		s.unread = append(s.unread, unread{c, at})
	}
}

// Read adds downloads of the chunks that a story has located, which count as nothing. Move does so after its transfers.
func (b *Batch) Read(s *Story) {
	if s == nil || b.fabric.dry {
		return
	}
	for _, c := range s.unread {
		shape := c.Region.Shape()
		c.Values = make([]byte, c.Region.Size()*c.DType.Size())
		b.Download([]Piece{{shape, device.Access{Device: device.Host, Strides: plan.RowMajor(shape)}, c.at}}, c.Values, c.DType, Purpose{Cargo: Glance})
	}
	s.unread = nil
}
