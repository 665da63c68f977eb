package picture

import (
	"math"
	"slices"
	"strings"
)

// A curve is points in one ink, in shares of the frame from its top left corner.
type curve struct {
	ink    ink
	points []point
}

// curves returns the line, which breaks where a cell has no finite value.
func (f *figure) curves() (curves []curve) {
	var last *point
	for cell, low := range f.LeastFinite {
		if !finite(low) {
			last = nil
			continue
		}
		near, far := point{f.centre(cell), 1 - f.scale.share(low)}, point{f.centre(cell), 1 - f.scale.share(f.GreatestFinite[cell])}
		if last != nil && math.Abs(far.y-last.y) < math.Abs(near.y-last.y) {
			near, far = far, near
		}
		if near != far { // at one x, the two extremes of a sloping cell would draw stairs
			near.x, far.x = near.x-0.25/float64(f.Counts[0]), far.x+0.25/float64(f.Counts[0])
		}
		switch with := f.inkOf(cell); {
		case last == nil:
			curves = append(curves, curve{ink: with})
		case with != curves[len(curves)-1].ink:
			between, earlier := point{(last.x + near.x) / 2, (last.y + near.y) / 2}, &curves[len(curves)-1]
			earlier.points = append(earlier.points, between)
			curves = append(curves, curve{with, []point{between}})
		}
		c := &curves[len(curves)-1]
		c.points, last = append(c.points, slices.Compact([]point{near, far})...), &far
	}
	return curves
}

func (f *figure) centre(cell int) float64 { return (float64(cell) + 0.5) / float64(f.Counts[0]) }

// inkOf returns that of a cell's device, unless blocks overlap or interleave.
func (f *figure) inkOf(cell int) ink {
	if f.layers > 1 {
		return plain
	}
	return f.tiles[f.at(min(cell*f.Pitch[0]+f.Pitch[0]/2, f.Shape[0]-1))].ink
}

// eachDot visits the elements, if there are that few, and else the values that the line does not reach from either side.
func (f *figure) eachDot(few int, visit func(at point, with ink)) {
	joins := func(cell int) bool { return cell >= 0 && cell < f.Counts[0] && finite(f.LeastFinite[cell]) }
	for cell, v := range f.LeastFinite {
		if finite(v) && (f.Shape[0] <= few || !joins(cell-1) && !joins(cell+1)) {
			visit(point{f.centre(cell), 1 - f.scale.share(v)}, f.inkOf(cell))
		}
	}
}

// eachOddity visits the values that the line cannot show. They belong at the top of the frame, but for -Inf.
func (f *figure) eachOddity(visit func(at point, e entry)) {
	for cell, low := range f.Least {
		for _, v := range []float64{low, f.Greatest[cell]} {
			if e, odd := oddityOf(v); odd && v < 0 {
				visit(point{f.centre(cell), 1}, e)
			} else if odd {
				visit(point{f.centre(cell), 0}, e)
			}
		}
	}
}

func (f *figure) drawLine(s surface, frame rectangle) {
	const stripHeight = 16
	ticks, longest := f.scale.ticks(6, 0), 0
	for _, v := range ticks {
		longest = max(longest, len(f.scale.format(v)))
	}
	frame.left += letterWidth*float64(longest) + 4
	frame.top += float64(stripHeight * f.layers)
	inner := rectangle{frame.left, frame.top + 12, frame.right, frame.bottom - 12}
	for _, v := range slices.Compact(ticks) {
		y := inner.y(1 - f.scale.share(v))
		s.stroke([]point{{frame.left, y}, {frame.right, y}}, 1, rule)
		markLeft(s, inner, 1-f.scale.share(v), f.scale.format(v))
	}
	outline(s, frame, 1, faint.rgb())
	f.eachTick(0, 7, func(share float64, label string) { markBelow(s, frame, share, label) })
	for _, t := range f.tiles {
		top := frame.top - float64(stripHeight*(f.layers-t.layer))
		strip := rectangle{frame.x(f.edge(0, t.box[0].Start)), top, frame.x(f.edge(0, t.box[0].Stop())), top + stripHeight - 1}
		s.fill(strip, blend(t.ink.rgb(), paper, 0.7))
		for x := strip.left + 4; t.sparse && x < strip.right; x += 8 {
			s.fill(rectangle{x, strip.top, x + 4, strip.bottom}, paper)
		}
		s.write(t.label(letters(strip.right-strip.left-2)), point{strip.x(0.5), strip.y(0.5)}, middle, plain.rgb())
		if !t.sparse {
			outline(s, rectangle{strip.left, frame.top, strip.right, frame.bottom}.inset(0.5), min(1, (strip.right-strip.left)/40), t.ink.rgb())
		}
	}
	place := func(p point) point { return point{inner.x(p.x), inner.y(p.y)} }
	for _, c := range f.curves() {
		for i, p := range c.points {
			c.points[i] = place(p)
		}
		s.stroke(c.points, 1.6, c.ink.rgb())
	}
	f.eachDot(64, func(at point, with ink) { s.stroke([]point{place(at)}, 6, with.rgb()) })
	f.eachOddity(func(at point, e entry) {
		at = point{frame.x(at.x), frame.inset(5).y(at.y)}
		s.fill(rectangle{at.x - 3, at.y - 3, at.x + 3, at.y + 3}, e.ink.rgb())
	})
}

// A sign of Braille has that many dots.
const (
	dotsAcross = 2
	dotsDown   = 4
	noDots     = '⠀'
)

// rowLabels has an entry for each row of a line as text. The first, the middle and the last may be labelled.
func (s scale) rowLabels() []string {
	switch {
	case s.empty():
		return []string{""}
	case s.half() <= 0:
		return []string{"", s.format(s.low), ""}
	}
	return []string{0: s.format(s.high), 6: s.format(s.low + s.half()), 12: s.format(s.low)}
}

func (f *figure) writeLine(s *sheet) {
	labels := f.scale.rowLabels()
	rows := len(labels)
	left := max(len(labels[0]), len(labels[rows/2]), len(labels[rows-1])) + 2
	columns := max(s.width-left-1, 1)
	column := func(share float64) int { return left + min(int(share*float64(columns)), columns-1) }
	for y := f.layers; y < f.layers+rows; y++ {
		if label := labels[y-f.layers]; label != "" {
			s.put(left-2-len(label), y, label+" ┤", faint)
		} else {
			s.put(left-1, y, "│", faint)
		}
	}
	for _, t := range f.tiles {
		edge := func(index int) int { return left + int(math.Round(f.edge(0, index)*float64(columns))) }
		f.writeStrip(s, t, edge(t.box[0].Start), edge(t.box[0].Stop()), rows)
	}
	for _, c := range f.curves() {
		writeCurve(s, c, left, f.layers, columns, rows)
	}
	f.eachDot(columns/8, func(at point, with ink) {
		s.put(column(at.x), f.layers+min(int(at.y*float64(rows)), rows-1), "•", with)
	})
	f.eachOddity(func(at point, e entry) { s.put(column(at.x), f.layers+int(at.y)*(rows-1), string(e.sign), e.ink) })
	axis := f.layers + rows
	s.put(left-1, axis, "└"+strings.Repeat("─", columns), faint)
	f.eachTick(0, max(columns/12, 1), func(share float64, label string) {
		s.put(column(share), axis, "┬", faint)
		s.label(column(share)-len(label)/2, axis+1, label, faint)
	})
}

// writeStrip names a tile above its columns, and marks where it starts on the rows below, unless that would crowd them.
func (f *figure) writeStrip(s *sheet, t tile, from, to, rows int) {
	if from == to {
		return
	}
	along := "─"
	if t.sparse {
		along = "┄"
	}
	s.put(from, t.layer, "┌"+strings.Repeat(along, to-from-1), t.ink)
	s.put(from+1, t.layer, t.label(to-from-1), t.ink)
	for y := 0; y < rows && !t.sparse && t.box[0].Start > 0 && to-from > 3; y++ {
		s.put(from, f.layers+y, "┊", t.ink)
	}
}

// writeCurve sets the dots of Braille signs. Each dot is one of the low eight bits of its sign.
func writeCurve(s *sheet, c curve, left, top, columns, rows int) {
	across, down := float64(dotsAcross*columns), float64(dotsDown*rows)
	dot := func(p point) point {
		return point{math.Floor(min(p.x*across, across-1)), math.Floor(min(p.y*down, down-1))}
	}
	for i := range c.points {
		from, to := dot(c.points[max(i-1, 0)]), dot(c.points[i])
		steps := max(math.Abs(to.x-from.x), math.Abs(to.y-from.y), 1)
		for step := 0.0; step <= steps; step++ {
			x, y := int(from.x+(to.x-from.x)*step/steps+0.5), int(from.y+(to.y-from.y)*step/steps+0.5)
			if left+x/dotsAcross >= s.width {
				continue
			}
			m := &s.rows[top+y/dotsDown][left+x/dotsAcross]
			if m.sign&^0xff != noDots {
				m.sign = noDots
			}
			m.sign, m.ink = m.sign|[dotsAcross][dotsDown]rune{{1, 2, 4, 64}, {8, 16, 32, 128}}[x%dotsAcross][y%dotsDown], c.ink
		}
	}
}
