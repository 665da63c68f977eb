package coherence

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// A directory's work grows with its entries and their fragments, so it bounds both. Past a bound it
// forgets copies, which costs a transfer at the next read and never a value.
const (
	maxCopiesPerBlock = 256
	maxFragments      = 256
)

// Entry is one buffer of an array, of type B.
type Entry[B any] struct {
	Device int
	Block  int
	Region plan.Region // that the buffer has room for
	Valid  plan.Set
	// Version is a home's count of writes, from 1; a copy has its block's, from when it was last all valid.
	Version int
	Buffer  B
}

// Directory lists an array's homes and copies.
type Directory[B any] struct {
	Entries []Entry[B]
	blocks  int
}

// New returns the directory of an array that has just been written at its homes. They have no buffers yet.
func New[B any](homes plan.Placement) *Directory[B] {
	d := &Directory[B]{make([]Entry[B], len(homes)), len(homes)}
	for i, home := range homes {
		d.Entries[i] = Entry[B]{Device: home.Device, Block: i, Region: home.Region, Valid: plan.SetOf(home.Region), Version: 1}
	}
	return d
}

// Clone returns a directory that later changes of d do not reach.
func (d *Directory[B]) Clone() *Directory[B] { return &Directory[B]{slices.Clone(d.Entries), d.blocks} }

// Homes returns the entries of the blocks.
func (d *Directory[B]) Homes() []Entry[B] { return d.Entries[:d.blocks] }

// Copies returns the entries that are not homes, the oldest first.
func (d *Directory[B]) Copies() []Entry[B] { return d.Entries[d.blocks:] }

// Len returns the number of entries.
func (d *Directory[B]) Len() int { return len(d.Entries) }

// Holding returns what is valid in an entry.
func (d *Directory[B]) Holding(i int) plan.Holding {
	return plan.Holding{Device: d.Entries[i].Device, Valid: d.Entries[i].Valid}
}

// Need is elements that a device is to read.
type Need struct {
	Device int
	Region plan.Region
}

// Transfer is elements to be copied from one entry to another.
type Transfer struct {
	From, To int
	Region   plan.Region
}

// Fetch makes each need valid on its device, and returns the transfers that this takes. They can run at
// once. A stale part of a buffer is refreshed in place; the rest goes to new entries, which need buffers.
func (d *Directory[B]) Fetch(needs []Need) []Transfer {
	var transfers []Transfer
	before := d.Clone()
	for _, need := range needs {
		sources, _ := plan.Cover(d.Lacks(need), need.Device, before)
		for _, source := range sources {
			transfers = append(transfers, d.receive(need.Device, source)...)
		}
	}
	return transfers
}

// Lacks returns the part of a need that is not valid on its device.
func (d *Directory[B]) Lacks(need Need) plan.Set {
	lacks := plan.SetOf(need.Region)
	for i := range d.Entries {
		if e := &d.Entries[i]; e.Device == need.Device {
			if len(e.Valid) == 1 && e.Valid[0].Contains(need.Region) {
				return nil
			}
			lacks = lacks.Without(e.Valid...)
		}
	}
	return lacks
}

// receive marks what a source gives valid on a device, and returns the transfers that bring it.
func (d *Directory[B]) receive(device int, source plan.Source) (transfers []Transfer) {
	rest := plan.Set{source.Region}
	for i := range d.Entries {
		if e := &d.Entries[i]; e.Device == device {
			for _, part := range rest.Intersect(e.Region) {
				d.validate(e, part)
				transfers = append(transfers, Transfer{source.Holding, i, part})
			}
			rest = rest.Without(e.Region)
		}
	}
	block := d.Entries[source.Holding].Block
	for _, part := range rest {
		transfers = append(transfers, Transfer{source.Holding, len(d.Entries), part})
		d.Entries = append(d.Entries, Entry[B]{
			Device: device, Block: block, Region: part, Valid: plan.Set{part}, Version: d.Entries[block].Version,
		})
	}
	return transfers
}

func (d *Directory[B]) validate(e *Entry[B], part plan.Region) {
	if e.whole() {
		return
	}
	if e.Valid = e.Valid.Union(part); e.whole() {
		e.Valid, e.Version = plan.Set{e.Region}, d.Entries[e.Block].Version
	}
}

func (e *Entry[B]) whole() bool { return e.Valid.Size() == e.Region.Size() }

// Write records that the regions were written at every home that has a part of them.
// What they overlap of each copy turns Invalid.
func (d *Directory[B]) Write(regions ...plan.Region) {
	for i := range d.Homes() {
		home, touched := &d.Entries[i], false
		for _, region := range regions {
			if part, ok := region.Intersect(home.Region); ok {
				d.validate(home, part)
				touched = true
			}
		}
		if touched {
			home.Version++
		}
	}
	for i := d.blocks; i < len(d.Entries); i++ {
		e := &d.Entries[i]
		if e.Valid = e.Valid.Without(regions...); e.whole() {
			e.Version = d.Entries[e.Block].Version
		} else if len(e.Valid) > maxFragments && d.spare(e) {
			e.Valid = nil
		}
	}
}

// spare reports whether a copy can go without any element being lost.
func (d *Directory[B]) spare(e *Entry[B]) bool {
	rest := e.Valid
	for _, home := range d.Homes() {
		rest = rest.Without(home.Valid...)
	}
	return len(rest) == 0
}

// Drop forgets the copies on a device whose elements are valid at home, and returns their buffers.
func (d *Directory[B]) Drop(device int) []B {
	return d.drop(func(e *Entry[B]) bool { return e.Device == device })
}

// Trim forgets the older half of the copies when there are too many, and returns their buffers.
func (d *Directory[B]) Trim() []B {
	excess := len(d.Copies()) / 2
	if len(d.Copies()) <= maxCopiesPerBlock*d.blocks {
		return nil
	}
	return d.drop(func(*Entry[B]) bool { excess--; return excess >= 0 })
}

func (d *Directory[B]) drop(chosen func(*Entry[B]) bool) (buffers []B) {
	kept := slices.Clone(d.Homes())
	for _, e := range d.Copies() {
		if chosen(&e) && d.spare(&e) {
			buffers = append(buffers, e.Buffer)
		} else {
			kept = append(kept, e)
		}
	}
	d.Entries = kept
	return buffers
}
