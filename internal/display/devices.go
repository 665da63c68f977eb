package display

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
)

// maxShares is how many parts a list of shares has at most: eight GPUs and the host.
const maxShares = 9

// Devices returns a table of devices, each with its memory limit and its model, and in a job its rank and host.
func Devices(devices []device.Info, s Style) string {
	rows := []row{heading("device", "rank", "host", "memory", "model")}
	for _, d := range devices {
		rank := strconv.Itoa(d.Rank)
		if d.Host == "" {
			rank = "-"
		}
		rows = append(rows, row{{d.Name, deviceInk(d.ID)}, plain(rank), plain(cmp.Or(d.Host, "-")), plain(Bytes(d.Memory)), plain(d.Model)})
	}
	if !slices.ContainsFunc(devices, func(d device.Info) bool { return d.Host != "" }) {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 1, 3)
		}
	}
	return s.renderAll(tabulate(rows))
}

// Share is how much of an array a device holds.
type Share struct {
	Device string
	Bytes  int64
}

// Shares lists who holds how much: "gpu:0 20 B, gpu:1 24 B". Of many devices it joins the neighbours that hold
// the same, and if those are still many, it gives only the range.
func Shares(shares []Share) string {
	var parts []string
	for rest := shares; len(rest) > 0; {
		first, n := rest[0], 1
		kind, _, _ := strings.Cut(first.Device, ":")
		number, _ := strconv.Atoi(strings.TrimPrefix(first.Device, kind+":"))
		for len(shares) > maxShares && n < len(rest) && rest[n] == (Share{fmt.Sprint(kind, ":", number+n), first.Bytes}) {
			n++
		}
		if rest = rest[n:]; n == 1 {
			parts = append(parts, first.Device+" "+Bytes(first.Bytes))
		} else {
			parts = append(parts, fmt.Sprintf("%s-%d %s each", first.Device, number+n-1, Bytes(first.Bytes)))
		}
	}
	if len(parts) <= maxShares {
		return strings.Join(parts, ", ")
	}
	bySize := func(a, b Share) int { return cmp.Compare(a.Bytes, b.Bytes) }
	amount := Bytes(slices.MinFunc(shares, bySize).Bytes)
	if most := Bytes(slices.MaxFunc(shares, bySize).Bytes); most != amount {
		amount += " to " + most
	}
	return fmt.Sprintf("%s on each of %d devices", amount, len(shares))
}
