package order

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A band is rows that are spread over the devices in the same way.
type band struct {
	rows    plan.Region // whole along the axis
	holders []int       // the devices that have all of the rows
	shares  []share     // if there are none: what each device has of them, by rising first index
}

// share is one device's part of each row of a band. No element is in two shares.
type share struct {
	device int
	ranges plan.Set // of one axis
}

// bandsOf cuts a form that has elements into bands.
func bandsOf(f engine.Form, axis int) (bands []band) {
	var rows []plan.Region
	var along []plan.Placement // for each of those, the blocks' ranges on the axis
	known := map[string]int{}
	for _, home := range f.Homes.Filled() {
		region := home.Region.With(axis, plan.Span(0, f.Shape[axis]))
		i, ok := known[region.Key()]
		if !ok {
			i, known[region.Key()] = len(rows), len(rows)
			rows, along = append(rows, region), append(along, nil)
		}
		along[i] = append(along[i], plan.Home{Device: home.Device, Region: home.Region[axis : axis+1]})
	}
	for _, overlap := range plan.FinderOf(rows).Overlaps(plan.Whole(f.Shape)) {
		var blocks plan.Placement
		for _, i := range overlap.Blocks {
			blocks = append(blocks, along[i]...)
		}
		b := band{rows: overlap.Region, holders: holdersOf(blocks, f.Shape[axis])}
		if len(b.holders) == 0 {
			b.shares = sharesOf(blocks)
		}
		bands = append(bands, b)
	}
	return bands
}

// holdersOf returns the devices whose blocks have, among them, all of size elements.
func holdersOf(blocks plan.Placement, size int) []int {
	own := map[int]plan.Placement{}
	for _, block := range blocks {
		own[block.Device] = append(own[block.Device], block)
	}
	return slices.DeleteFunc(blocks.Devices(), func(id int) bool { return slices.Concat(own[id].Owned()...).Size() < size })
}

// sharesOf gives each element to the first block that has it. The blocks have one axis or more.
func sharesOf(blocks plan.Placement) (shares []share) {
	known := map[int]int{}
	for i, owned := range blocks.Owned() {
		if len(owned) == 0 {
			continue
		}
		at, ok := known[blocks[i].Device]
		if !ok {
			at, known[blocks[i].Device] = len(shares), len(shares)
			shares = append(shares, share{device: blocks[i].Device})
		}
		shares[at].ranges = append(shares[at].ranges, owned...)
	}
	byStart := func(a, b plan.Region) int { return cmp.Compare(a[0].Start, b[0].Start) }
	for _, s := range shares {
		slices.SortStableFunc(s.ranges, byStart)
	}
	slices.SortStableFunc(shares, func(a, b share) int { return byStart(a.ranges[0], b.ranges[0]) })
	return shares
}

// rising reports whether each of a share's ranges ends before the next begins.
func (s share) rising() bool {
	for i := 1; i < len(s.ranges); i++ {
		if s.ranges[i][0].Start < s.ranges[i-1][0].Last() {
			return false
		}
	}
	return true
}

// blocks returns a band's rows on each holder, or else a span of them for each share, as long as the share is.
func (b band) blocks(axis int) (homes plan.Placement) {
	for _, id := range b.holders {
		homes = append(homes, plan.Home{Device: id, Region: b.rows})
	}
	at := 0
	for _, s := range b.shares {
		homes = append(homes, plan.Home{Device: s.device, Region: b.rows.With(axis, plan.Span(at, at+s.ranges.Size()))})
		at += s.ranges.Size()
	}
	return homes
}

const (
	shortRow      = 1 << 12 // up to which two or more split rows are dealt, however few they are
	rowsForDevice = 4       // from which on dealt rows are balanced enough
)

// dealt returns the blocks in which a band is sorted. Split rows that are many, or short, go whole to
// the devices that share them. Any other stays split, and has blocks of its own.
func (b band) dealt(axis int) (homes plan.Placement) {
	if len(b.holders) > 0 {
		return b.blocks(axis)
	}
	along, starts := b.rows[axis], b.rows.With(axis, plan.Span(0, 1))
	rows, parts := starts.Size(), len(b.shares)
	if rows >= rowsForDevice*parts || rows > 1 && along.Count <= shortRow {
		for i, s := range b.shares {
			for _, slab := range starts.Slabs(rows*i/parts, rows*(i+1)/parts, rows) {
				homes = append(homes, plan.Home{Device: s.device, Region: slab.With(axis, along)})
			}
		}
		return homes
	}
	for _, start := range starts.Slabs(0, rows, 1) {
		homes = append(homes, band{rows: start.With(axis, along), shares: b.shares}.blocks(axis)...)
	}
	return homes
}

// tableForm returns the form of a table with the blocks that each band of f gets.
func tableForm(f engine.Form, axis int, bands []band, blocks func(b band, axis int) plan.Placement) engine.Form {
	f.Homes, f.Order = nil, nil
	for _, b := range bands {
		f.Homes = append(f.Homes, blocks(b, axis)...)
	}
	if axis != len(f.Shape)-1 {
		f.Order = append(slices.Delete(intmath.Counting(len(f.Shape)), axis, axis+1), axis)
	}
	return f
}

// sortingForm returns the form of the table in which the rows of f are sorted.
func sortingForm(f engine.Form, axis int) engine.Form {
	return tableForm(f, axis, bandsOf(f, axis), band.dealt)
}
