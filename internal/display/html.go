package display

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// A notebook that is not trusted keeps only plain values in style attributes, so no colour can follow its theme.
// Text has either the page's colour, on a tint that lets the page through, or one halfway between black and white.
const (
	pageStyle  = "font-family:monospace;font-size:13px;white-space:pre-wrap;padding:2px 0 0 8px"
	tableStyle = "margin:2px 0 8px 0;border-collapse:collapse;font-size:100%;table-layout:auto"
	cellStyle  = "text-align:left;padding:2px 10px;font-weight:normal;white-space:pre"
)

var cssColors = map[color.Attribute]string{
	color.Faint: "#808080", color.FgRed: "#dd4238", color.FgBlue: "#3b7ae0", color.FgGreen: "#278e3d",
	color.FgYellow: "#a87100", color.FgMagenta: "#bb4fbb",
}

// HTMLTable is Table for a page, where no line is too wide.
func HTMLTable(name string, a snapshot.Array, s Style) string {
	s.Width = 0
	var page strings.Builder
	paragraphs := func(lines []line) {
		for _, l := range lines {
			page.WriteString("<div>")
			for _, piece := range l {
				page.WriteString(piece.html())
			}
			page.WriteString("</div>")
		}
	}
	fmt.Fprintf(&page, `<div style="%s">`, pageStyle)
	paragraphs(headlines(name, a, s))
	page.WriteString(htmlRows(blockRows(listBlocks(a.Blocks, a.Shape), s)))
	paragraphs(combinedLine(a, s))
	paragraphs(serversLine(a, s))
	paragraphs(lossLines(a, s))
	page.WriteString(htmlRows(ownerGrid(a, s)))
	return page.String() + "</div>"
}

func blockRows(entries []entry, s Style) []row {
	rows := []row{blockHeading()}
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.text(math.MaxInt, s) != "" }) {
		rows[0] = rows[0][:valuesColumn]
	}
	for _, e := range entries {
		if e.note != "" {
			rows = append(rows, row{deviceColumn: {e.note, faint}})
		} else {
			rows = append(rows, append(e.row, plain(e.text(math.MaxInt, s)))[:len(rows[0])])
		}
	}
	return rows
}

// htmlRows returns a table whose first row is its heading. The last entry of a short row takes the rest of it.
func htmlRows(rows []row) string {
	if rows == nil {
		return ""
	}
	cells := func(tag string, r row) string {
		var text strings.Builder
		for i, entry := range r {
			spanning := ""
			if i == len(r)-1 && len(r) < len(rows[0]) {
				spanning = fmt.Sprintf(` colspan="%d"`, len(rows[0])-i)
			}
			fmt.Fprintf(&text, `<%s%s style="%s">%s</%[1]s>`, tag, spanning, cellStyle, entry.html())
		}
		return "<tr>" + text.String() + "</tr>"
	}
	var body strings.Builder
	for _, r := range rows[1:] {
		body.WriteString(cells("td", r))
	}
	return fmt.Sprintf(`<table style="%s"><thead>%s</thead><tbody>%s</tbody></table>`, tableStyle, cells("th", rows[0]), &body)
}

func (p span) html() string {
	if p.ink == nil || p.text == "" {
		return html.EscapeString(p.text)
	}
	return fmt.Sprintf(`<span style="%s">%s</span>`, p.ink.css(), html.EscapeString(p.text))
}

func (i ink) css() string {
	if id := slices.Index(deviceColors, i[0]); id >= 0 {
		c := DeviceRGB(id)
		return fmt.Sprintf("background-color:rgba(%d,%d,%d,0.35);padding:0 4px;border-radius:3px", c.R, c.G, c.B)
	}
	var rules []string
	for _, attribute := range i {
		if attribute == color.Bold {
			rules = append(rules, "font-weight:bold")
		} else {
			rules = append(rules, "color:"+cssColors[attribute])
		}
	}
	return strings.Join(rules, ";")
}
