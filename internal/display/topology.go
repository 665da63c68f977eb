package display

import (
	"fmt"
	"strings"

	"github.com/xrepl-go/xrepl/internal/topology"
)

// A drawing has every device if they are so few. Otherwise it has the first branch of each link, and so many devices of that.
const (
	fullDrawing = 16
	drawnLeaves = 8
)

// Topology draws the links among devices of those names as a tree, and lists the figures of the machine.
func Topology(t *topology.Topology, names []string, s Style) string {
	d := drawing{Topology: t, names: names, rows: []treeRow{{text: line{plain(indent + "host")}}}}
	d.branches(len(t.Tree)-1, 0, len(names), indent)
	links := []row{heading("link", "each way", "latency", "there is one for")}
	for i, l := range t.Links() {
		links = append(links, row{plain(l.Name), plain(topology.Rate(l.Bandwidth, "B")), plain(topology.Time(l.Latency)), plain(users(l, i == 0 && t.Shortcut != nil))})
	}
	speeds := func(name string, s topology.Speeds) row {
		return row{
			plain(name), plain(topology.Rate(s.Memory, "B")), plain(topology.Time(t.Launch)),
			plain(topology.Rate(s.Float16, "FLOP")), plain(topology.Rate(s.Float32, "FLOP")), plain(topology.Rate(s.Float64, "FLOP")),
		}
	}
	processors := []row{heading("", "memory", "launch", "float16", "float32", "float64"), speeds("device", t.Device), speeds("host", t.Host)}
	return strings.Join([]string{
		s.Wrap(t.Name+": a modelled machine, not the one that runs the work") + "\n",
		s.renderAll(d.lines()), s.renderAll(tabulate(links)), s.renderAll(tabulate(processors)),
	}, "\n")
}

func users(l topology.Link, shortcut bool) string {
	switch {
	case shortcut && l.Group == topology.All:
		return "each device, to all the others"
	case shortcut:
		return fmt.Sprintf("each device, within its %d", l.Group)
	case l.Group == 1:
		return "each device"
	case l.Group == topology.All:
		return "all devices together"
	}
	return fmt.Sprintf("each %d devices together", l.Group)
}

type drawing struct {
	*topology.Topology
	names []string
	rows  []treeRow
}

// treeRow is a line of the tree, which names the devices from first up to stop.
type treeRow struct {
	text        line
	first, stop int
}

// branches draws the links of a level that serve the devices from first up to stop, and all below them. Level -1 is the devices.
func (d *drawing) branches(level, first, stop int, margin string) {
	name, group := "", 1
	if level >= 0 {
		name, group = d.Tree[level].Name, d.Tree[level].Group
	}
	leaves, count, drawn := level <= 0 && group == 1, (stop-first-1)/group+1, 1
	if leaves {
		drawn = drawnLeaves
	}
	if len(d.names) <= fullDrawing || leaves && count <= drawn+1 {
		drawn = count
	}
	for i := range drawn {
		at, fork, below := first+i*group, "├─ ", "│  "
		if i == count-1 {
			fork, below = "└─ ", "   "
		}
		switch label := (span{margin + fork + name, nil}); {
		case !leaves:
			d.rows = append(d.rows, treeRow{text: line{label}})
			d.branches(level-1, at, at+min(group, stop-at), margin+below)
		case level < 0:
			d.rows = append(d.rows, treeRow{line{label, d.device(at)}, at, at + 1})
		default:
			d.rows = append(d.rows, treeRow{line{label, plain(" ── "), d.device(at)}, at, at + 1})
		}
	}
	if at := first + drawn*group; drawn < count {
		text := line{plain(fmt.Sprintf("%s└─ %d more, for ", margin, count-drawn)), d.device(at)}
		if at < stop-1 {
			text = append(text, plain(" to "), d.device(stop-1))
		}
		d.rows = append(d.rows, treeRow{text, at, stop})
	}
}

func (d *drawing) device(id int) span { return span{d.names[id], deviceInk(id)} }

// lines returns the rows, with a bracket on their right for each group of the shortcut.
func (d *drawing) lines() []line {
	lines, width, open := make([]line, len(d.rows)), 0, false
	for _, r := range d.rows {
		width = max(width, r.text.width())
	}
	for i, r := range d.rows {
		if lines[i] = r.text; d.Shortcut == nil {
			continue
		}
		gap, group := width-r.text.width(), d.Shortcut.Group
		goesOn := r.stop%group != 0 && r.stop < len(d.names)
		bracket := ""
		switch wire := " " + strings.Repeat("─", gap+1); {
		case r.stop == 0 && open:
			bracket, goesOn = strings.Repeat(" ", gap+2)+"│", true
		case open && goesOn && r.first/group == r.stop/group:
			bracket = wire + "┤"
		case open && r.first/group != (r.stop-1)/group:
			bracket, goesOn = strings.Repeat(" ", gap+2)+"⋮", false
		case open:
			bracket, goesOn = wire+"┘", false
		case goesOn && r.first/group == r.stop/group:
			bracket = wire + "┐ " + d.Shortcut.Name
		default:
			goesOn = false
		}
		lines[i], open = append(r.text, plain(bracket)), goesOn
	}
	return lines
}
