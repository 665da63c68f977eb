package persist

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/checkpoint"
)

// An arrangement is the nodes that are saved, as pieces in their order.
type arrangement struct {
	pieces  []checkpoint.Piece
	members [][]*node     // of each piece
	index   map[*node]int // of each node's piece; -1 while those that it uses are being placed
	units   map[*types.Package][]*node
}

// reachable returns the nodes that some lead to, without those that have failed.
func reachable(roots []*node) (live []*node) {
	seen := map[*node]bool{nil: true}
	add := func(nodes ...*node) {
		for _, n := range nodes {
			if !seen[n] && n.err == nil {
				seen[n], live = true, append(live, n)
			}
		}
	}
	add(roots...)
	for i := 0; i < len(live); i++ { //nolint:intrange // live grows
		add(append(live[i].dependencies(), live[i].body)...)
	}
	return live
}

// arrange places types and methods as they were declared, since an instance of a generic type may need a method that
// none of its names leads to. Anything else comes before its first user, or else after them all.
func arrange(live []*node) *arrangement {
	a := &arrangement{pieces: []checkpoint.Piece{}, index: map[*node]int{}, units: map[*types.Package][]*node{}}
	var timed []*node
	for _, n := range live {
		if n.unit != nil {
			a.units[n.unit] = append(a.units[n.unit], n)
		}
		if n.time.IsValid() {
			timed = append(timed, n)
		}
	}
	slices.SortStableFunc(timed, func(m, n *node) int { return cmp.Compare(a.timeOf(m), a.timeOf(n)) })
	for _, n := range slices.Concat(timed, live) {
		a.place(n)
	}
	return a
}

// timeOf returns when a node's piece was declared. A generic type that was declared anew has methods from earlier cells.
func (a *arrangement) timeOf(n *node) int {
	latest := n.time
	for _, other := range a.units[n.unit] {
		latest = max(latest, other.time)
	}
	return int(latest)
}

func (a *arrangement) place(n *node) {
	if _, begun := a.index[n]; begun {
		return
	}
	members := []*node{n}
	if n.unit != nil {
		members = a.units[n.unit]
	}
	a.mark(members, -1)
	all, codes := newScope(), []string{}
	for _, m := range members {
		code, own := m.written()
		codes = append(codes, code)
		m.fail(all.addAll(own))
	}
	for _, used := range all.used() {
		a.place(used)
	}
	piece := checkpoint.Piece{Label: cmp.Or(n.label, "func"), Code: strings.Join(codes, "\n"), Uses: map[string]int{}, Imports: all.imports}
	for name, used := range all.uses {
		if a.index[used] >= 0 { // else it is in this very piece
			piece.Uses[name] = a.index[used]
		}
	}
	a.mark(members, len(a.pieces))
	a.pieces, a.members = append(a.pieces, piece), append(a.members, members)
}

func (a *arrangement) mark(members []*node, index int) {
	for _, m := range members {
		if a.index[m] = index; m.inPlace {
			a.index[m.body] = index
		}
	}
}
