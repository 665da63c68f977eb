package plan

// Holding is the elements that are valid in one buffer.
type Holding struct {
	Device int
	Valid  Set
}

// Holdings is a list of holdings, the preferred sources first.
type Holdings interface {
	Len() int
	Holding(i int) Holding
}

// Source is elements to be taken from one holding.
type Source struct {
	Holding int
	Region  Region
}

// Cover says from where a device takes each element of need, exactly once: from its own holdings if it
// can, else from another device, else from Host. So only what the device lacks moves. It also returns
// the elements that no holding has.
func Cover(need Set, device int, holdings Holdings) (sources []Source, missing Set) {
	const own, peer, host = 0, 1, 2
	for distance := own; distance <= host; distance++ {
		for i := 0; i < holdings.Len() && len(need) > 0; i++ {
			h, far := holdings.Holding(i), peer
			switch h.Device {
			case device:
				far = own
			case Host:
				far = host
			}
			if far != distance {
				continue
			}
			for _, valid := range h.Valid {
				for _, region := range need.Intersect(valid) {
					sources = append(sources, Source{i, region})
				}
				need = need.Without(valid)
			}
		}
	}
	return sources, need
}

// Cell is a region in which each of several partitions has one part.
type Cell struct {
	Region Region
	Parts  []int // for each partition, which of its regions holds the cell
}

// Refine cuts a region along the borders of several partitions, each of which covers it exactly once.
func Refine(region Region, partitions [][]Region) []Cell {
	cells := []Cell{{region, make([]int, len(partitions))}}
	for p, parts := range partitions {
		if len(parts) == 1 {
			continue
		}
		var finer []Cell
		for _, cell := range cells {
			for i, part := range parts {
				if common, ok := cell.Region.Intersect(part); ok {
					finer = append(finer, Cell{common, append([]int(nil), cell.Parts...)})
					finer[len(finer)-1].Parts[p] = i
				}
			}
		}
		cells = finer
	}
	return cells
}
