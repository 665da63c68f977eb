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

// Len returns the number of blocks. A placement serves as Holdings in which each block is valid at its home.
func (p Placement) Len() int { return len(p) }

// Holding returns block i.
func (p Placement) Holding(i int) Holding { return Holding{p[i].Device, SetOf(p[i].Region)} }

// Source is elements to be taken from one holding.
type Source struct {
	Holding int
	Region  Region
}

// Cover says from where a device takes each element of need, exactly once: from its own holdings if it
// can, else from another device, else from Host. So only what the device lacks moves. It also returns
// the elements that no holding has.
func Cover(need Set, device int, holdings Holdings) (sources []Source, missing Set) {
	if holdings.Len() == 0 {
		return nil, need
	}
	var taken Finder
	left := need.Size()
	for distance := onDevice; distance <= onHost; distance++ {
		for i := 0; i < holdings.Len() && left > 0; i++ {
			h := holdings.Holding(i)
			if h.distanceFrom(device) != distance {
				continue
			}
			for _, valid := range h.Valid {
				for _, offered := range need.Intersect(valid) {
					for _, region := range taken.Outside(offered) {
						sources, left = append(sources, Source{i, region}), left-region.Size()
						taken.Add(region)
					}
				}
			}
		}
	}
	if left == 0 {
		return sources, nil
	}
	return sources, need.Without(taken.regions...)
}

// How far a holding is from a device.
const onDevice, onPeer, onHost = 0, 1, 2

func (h Holding) distanceFrom(device int) int {
	switch h.Device {
	case device:
		return onDevice
	case Host:
		return onHost
	}
	return onPeer
}
