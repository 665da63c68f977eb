package picture

import (
	"fmt"
	"image"
	"strings"

	"github.com/xrepl-go/xrepl/internal/display"
)

// roleSigns continue an entry, after its letter.
var roleSigns = map[role]rune{computes: '█', sends: '→', receives: '←', sends | receives: '↔'}

// Text returns the timeline for a terminal.
func (t Timeline) Text(style display.Style) string {
	const most, groups, right = 16, 8, len(" 100%")
	last := len(t.Devices) - 2
	left := len(t.Devices[last]) + 2
	if last >= most {
		left += len(fmt.Sprint("-", last))
	}
	s := &sheet{width: columnsOf(style)}
	c := t.chart(max(s.width-left-right, 1), most, groups)
	for _, l := range c.lanes {
		s.put(0, len(s.rows), l.name, l.ink)
		for row, slots := range l.rows {
			y := len(s.rows) - 1 + row
			if row == kernelRow || slots != nil {
				s.put(left-1, y, "│", faint)
				s.put(left, y, c.signs(slots), l.ink)
				s.put(s.width-len(c.share(l, row)), y, c.share(l, row), faint)
			}
		}
	}
	axis := len(s.rows)
	s.put(left-1, axis, "└"+strings.Repeat("─", c.columns)+" busy", faint)
	c.eachTick(max(c.columns/14, 1), func(share float64, label string) {
		x := left + min(int(share*float64(c.columns)), c.columns-1)
		s.put(x, axis, "┬", faint)
		s.label(x-display.Columns(label)/2, axis+1, label, faint)
	})
	key := []entry{{'█', plain, "kernel"}, {'→', plain, "sends"}, {'←', plain, "receives"}, {'↔', plain, "both"}}
	return style.Strong(shorten(t.title(), s.width)) + "\n" + s.text(style) + legendText(style, key, c.legend, c.remarks())
}

func (c *chart) signs(slots []slot) string {
	signs := []rune(strings.Repeat(" ", len(slots)))
	for x, at := range slots {
		if at.first {
			signs[x] = c.kinds[at.entry].letter
		} else if at.roles != 0 {
			signs[x] = roleSigns[at.roles]
		}
	}
	return string(signs)
}

// Image returns the timeline for a page.
func (t Timeline) Image() Image {
	const most, roomy, left, right = 64, 16, 100, imageWidth - 52
	c := t.chart(right-left, most, most)
	rowHeight := lineHeight
	if len(c.lanes) > roomy+1 {
		rowHeight = 5
	}
	pitch := 2*rowHeight + rowHeight/2
	frame := rectangle{left, 62, right, 62 + pitch*float64(len(c.lanes))}
	key := []entry{remark("upper bars are kernels, and lower ones transfers: → sends, ← receives, ↔ both")}
	legend := flow(letters(imageWidth-2*margin), key, c.legend, c.remarks())
	return Image{t.title(), int(frame.bottom) + 38 + lineHeight*len(legend), func(s surface) {
		s.write(shorten(t.Name, letters(right-margin-8)), point{margin, margin + 2 + lineHeight}, start, faint.rgb())
		s.write("busy", point{imageWidth - margin, frame.top - lineHeight/2}, end, faint.rgb())
		for i, l := range c.lanes {
			top := frame.top + pitch*float64(i)
			s.write(l.name, point{left - 8, top + rowHeight}, end, l.ink.rgb())
			for row := range l.rows {
				c.drawRow(s, l, row, rectangle{left, top + rowHeight*float64(row), right, top + rowHeight*float64(row+1) - 1})
			}
		}
		s.stroke([]point{{left, frame.bottom}, {right, frame.bottom}}, 1, faint.rgb())
		c.eachTick(6, func(share float64, label string) { markBelow(s, frame, share, label) })
		drawLegend(s, legend, frame.bottom+38)
	}}
}

// drawRow draws its bars as pixels, so that an image does not grow with their number.
func (c *chart) drawRow(s surface, l lane, row int, r rectangle) {
	pixels, slots := image.NewRGBA(image.Rect(0, 0, c.columns, 1)), l.rows[row]
	bar, text := l.ink.rgb(), paper
	if row == transferRow {
		bar, text = blend(bar, paper, 0.6), plain.rgb()
	}
	for x := range c.columns {
		switch {
		case slots == nil || slots[x].roles == 0:
			pixels.SetRGBA(x, 0, blend(rule, paper, 0.6))
		case slots[x].first:
			pixels.SetRGBA(x, 0, blend(bar, plain.rgb(), 0.4))
		default:
			pixels.SetRGBA(x, 0, bar)
		}
	}
	s.stretch(r, pixels)
	roomy := r.bottom-r.top >= fontSize
	if roomy || row == kernelRow {
		s.write(c.share(l, row), point{imageWidth - margin, r.y(0.5)}, end, faint.rgb())
	}
	for x := 0; x < len(slots) && roomy; x++ {
		if !slots[x].first {
			continue
		}
		next := x + 1
		for next < len(slots) && slots[next].roles != 0 && !slots[next].first {
			next++
		}
		if label := c.label(slots[(x+next)/2], letters(float64(next-x-3))); label != "" {
			s.write(label, point{r.left + float64(x) + 3, r.y(0.5)}, start, text)
		}
	}
}

// label returns a slot's sign and name. Where those do not fit, its letter stands for the name.
func (c *chart) label(at slot, room int) string {
	k := c.kinds[at.entry]
	sign := ""
	if k.transfer {
		sign = string(roleSigns[at.roles])
	}
	for _, text := range []string{strings.TrimSpace(sign + " " + k.name), string(k.letter) + sign, string(k.letter)} {
		if display.Columns(text) <= room {
			return text
		}
	}
	return ""
}
