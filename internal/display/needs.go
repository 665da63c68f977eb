package display

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
)

// Need is the memory that some work takes on a device, in bytes.
type Need struct {
	device.Info
	InUse, More int64 // before the work, and on top of that at its peak
}

// maxNeeds is how many rows a table of needs has.
const maxNeeds = 6

// Needs returns a table of the devices that need more memory, the fullest first, or "" if none does.
// Devices that read alike share a row.
func Needs(needs []Need, names map[int]string, s Style) string {
	needs = slices.DeleteFunc(slices.Clone(needs), func(n Need) bool { return n.More == 0 })
	if len(needs) == 0 {
		return ""
	}
	var order [][3]string
	alike := map[[3]string]map[int]bool{}
	for _, n := range slices.SortedStableFunc(slices.Values(needs), func(a, b Need) int {
		return cmp.Compare(a.Memory-a.InUse-a.More, b.Memory-b.InUse-b.More)
	}) {
		texts := [3]string{Bytes(n.More), Bytes(n.InUse), Bytes(n.Memory)}
		if alike[texts] == nil {
			order, alike[texts] = append(order, texts), map[int]bool{}
		}
		alike[texts][n.ID] = true
	}
	rows := []row{heading("on each of", "needs", "in use", "limit")}
	for _, texts := range order[:min(len(order), maxNeeds)] {
		rows = append(rows, row{someDevices(alike[texts], names), plain(texts[0]), plain(texts[1]), plain(texts[2])})
	}
	lines := tabulate(rows)
	if len(order) > maxNeeds {
		lines = append(lines, line{{indent + ellipsis + " the others have more to spare", faint}})
	}
	return s.renderAll(lines)
}
