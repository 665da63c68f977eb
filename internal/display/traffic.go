package display

import (
	"fmt"
	"slices"
	"strings"
)

// maxReasons is how many reasons a pair of devices lists.
const maxReasons = 3

// Traffic says how much moved between devices and in how many transfers, and how much to or from the host.
// It returns "" when nothing moved.
func Traffic(moved int64, transfers int, hostMoved int64, s Style) string {
	var l line
	if moved > 0 {
		noun := "transfers"
		if transfers == 1 {
			noun = "transfer"
		}
		l = line{plain("moved "), {Bytes(moved), strong}, plain(fmt.Sprintf(" in %d %s", transfers, noun))}
	}
	if hostMoved == 0 {
		return s.render(l)
	}
	host := line{{Bytes(hostMoved), strong}, plain(" to or from the host")}
	alone := s.render(append(line{plain("moved ")}, host...))
	if moved == 0 {
		return alone
	}
	if both := slices.Concat(l, line{plain(", and ")}, host); s.fits(both.width()) {
		return s.render(both)
	}
	return s.render(l) + "\n" + alone
}

// PairRow is what went from one device to another.
type PairRow struct {
	From, To string
	Bytes    int64
	Reasons  []string // may repeat
}

// Pairs returns a table of the traffic between pairs of devices, or "" if there are none.
func Pairs(pairs []PairRow) string {
	if len(pairs) == 0 {
		return ""
	}
	rows := []row{heading("from", "to", "size", "reason")}
	for _, p := range pairs {
		rows = append(rows, row{plain(p.From), plain(p.To), plain(Bytes(p.Bytes)), plain(reasonList(p.Reasons))})
	}
	return Style{}.renderAll(tabulate(rows))
}

func reasonList(reasons []string) string {
	var distinct []string
	for _, reason := range reasons {
		if slices.Contains(distinct, reason) {
			continue
		}
		if len(distinct) == maxReasons {
			distinct = append(distinct, ellipsis)
			break
		}
		distinct = append(distinct, reason)
	}
	return strings.Join(distinct, "; ")
}
