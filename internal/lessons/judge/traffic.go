package judge

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func trafficFault(got, want xp.Stats) string {
	enough := func(bytes int64) string {
		if bytes == 0 {
			return "none needs to"
		}
		return bytesize.Format(bytes) + " is enough"
	}
	switch {
	case got.Moved > want.Moved && bytesize.Format(got.Moved) == bytesize.Format(want.Moved):
		return fmt.Sprintf("%d B moved; %d B is enough", got.Moved, want.Moved)
	case got.Moved > want.Moved:
		return fmt.Sprintf("%s moved; %s", bytesize.Format(got.Moved), enough(want.Moved))
	case got.Moved+got.HostMoved > want.Moved+want.HostMoved:
		fault := fmt.Sprintf("%s went to or from the host; %s", bytesize.Format(got.HostMoved), enough(want.HostMoved))
		if toHost(got) > toHost(want) {
			fault += ". Keep the values on the devices, and look at them in a cell of its own"
		}
		return fault
	}
	return ""
}

func toHost(stats xp.Stats) (bytes int64) {
	for _, t := range stats.Transfers {
		if t.To == xp.Host {
			bytes += t.Bytes
		}
	}
	return bytes
}
