package display

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/exchange"
)

// maxReasons is how many reasons a pair of devices lists.
const maxReasons = 4

// Traffic says how much moved between devices and in how many transfers, and how much to or from the host.
// It returns "" when nothing moved.
func Traffic(moved int64, transfers int, hostMoved int64, s Style) string {
	var l line
	if moved > 0 {
		l = line{plain("moved "), {Bytes(moved), strong}, plain(" in " + Counted(transfers, "transfer"))}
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

// Ledger returns the totals of some traffic under a title, and its flows.
func Ledger(title string, stats exchange.Stats, names map[int]string, s Style) string {
	text := title + ": " + cmp.Or(Traffic(stats.Moved, stats.Between, stats.HostMoved, Style{}), "moved nothing")
	if stats.Overhead > 0 {
		text += "; " + Bytes(stats.Overhead) + " of indices and counts"
	}
	return s.Wrap(text) + "\n" + Flows(stats.Flows, names, s)
}

// Flows returns a table of the traffic between pairs of devices, or "" if there is none. Routes have a column if any flow has one.
func Flows(flows []exchange.Flow, names map[int]string, s Style) string {
	if len(flows) == 0 {
		return ""
	}
	routed := slices.ContainsFunc(flows, func(f exchange.Flow) bool { return f.Route != "" })
	rows := []row{heading("from", "to", "size", "reason")}
	if routed {
		rows[0] = heading("from", "to", "size", "reason", "route")
	}
	for _, f := range flows {
		from, to := span{names[f.From], deviceInk(f.From)}, span{names[f.To], deviceInk(f.To)}
		cells := row{from, to, plain(Bytes(f.Bytes)), plain(reasonList(f.Reasons))}
		if routed {
			cells = append(cells, plain(cmp.Or(f.Route, "-")))
		}
		rows = append(rows, cells)
	}
	return s.renderAll(tabulate(rows))
}

func reasonList(reasons []exchange.Reason) string {
	if len(reasons) == 1 {
		return reasons[0].Text
	}
	var texts []string
	for _, r := range reasons[:min(len(reasons), maxReasons)] {
		texts = append(texts, fmt.Sprintf("%s (%s)", r.Text, Bytes(r.Bytes)))
	}
	if len(reasons) > maxReasons {
		texts = append(texts, ellipsis)
	}
	return strings.Join(texts, "; ")
}
