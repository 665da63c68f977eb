package display

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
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
	for name, d := range Alike(devices, func(d device.Info) (string, string) { return d.Name, fmt.Sprintln(d.Rank, d.Host, d.Memory, d.Model) }) {
		rank := strconv.Itoa(d.Rank)
		if d.Host == "" {
			rank = "-"
		}
		rows = append(rows, row{{name, deviceInk(d.ID)}, plain(rank), plain(cmp.Or(d.Host, "-")), plain(Bytes(d.Memory)), plain(d.Model)})
	}
	if !slices.ContainsFunc(devices, func(d device.Info) bool { return d.Host != "" }) {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 1, 3)
		}
	}
	return s.renderAll(tabulate(rows))
}

// deviceKind returns "gpu" for "gpu:3". The ranks of a job may serve different kinds.
func deviceKind(name string) string {
	kind, _, _ := strings.Cut(name, ":")
	return kind
}

// maxListed is how many devices a list has one by one: sixteen and the host.
const maxListed = 17

// Alike yields the rows of a list of devices, each with its name. In a long list, neighbours of one kind for which
// describe gives the same text are yielded once, under a name such as "dry:0-63".
func Alike[T any](rows []T, describe func(T) (name, text string)) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for first, next := 0, 1; first < len(rows); first, next = next, next+1 {
			name, text := describe(rows[first])
			suffix := ""
			for ; next < len(rows) && len(rows) > maxListed; next++ {
				other, same := describe(rows[next])
				number, ofKind := strings.CutPrefix(other, deviceKind(name)+":")
				if same != text || !ofKind {
					break
				}
				suffix = "-" + number
			}
			if !yield(name+suffix, rows[first]) {
				return
			}
		}
	}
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
		kind := deviceKind(first.Device)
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

// maxDeviceRuns is how many runs of device numbers a cell of a table spells out.
const maxDeviceRuns = 2

// someDevices names a set of devices briefly: "gpu:0-3,6", "host", "9 devices". A single one has its colour.
func someDevices(set map[int]bool, names map[int]string) span {
	ids := slices.Sorted(maps.Keys(set))
	if len(ids) == 1 {
		return span{names[ids[0]], deviceInk(ids[0])}
	}
	suffix := ""
	if ids[0] == device.Host {
		ids, suffix = ids[1:], "+"+names[device.Host]
	}
	runs, kind := runsOf(ids), deviceKind(names[ids[0]])
	if len(runs) > maxDeviceRuns || slices.ContainsFunc(ids, func(id int) bool { return deviceKind(names[id]) != kind }) {
		return plain(fmt.Sprintf("%d devices%s", len(ids), suffix))
	}
	return plain(kind + ":" + strings.Join(runs, ",") + suffix)
}
