package picture

import (
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/plan"
)

func (f *figure) drawHeat(s surface, frame rectangle) {
	const barRoom = 120
	longest := 0
	f.eachTick(0, 7, func(_ float64, label string) { longest = max(longest, len(label)) })
	frame.left += letterWidth*float64(longest) + 4
	// Elements are square, as far as that leaves the map a fair width.
	square := (frame.bottom - frame.top) * float64(f.Shape[1]) / float64(f.Shape[0])
	frame.right = min(frame.left+max(square, 200), frame.right-barRoom)
	if f.hasValues() {
		pixels := image.NewRGBA(image.Rect(0, 0, f.Counts[1], f.Counts[0]))
		for i, v := range f.Means {
			if e, odd := oddityOf(v); odd {
				pixels.SetRGBA(i%f.Counts[1], i/f.Counts[1], e.ink.rgb())
			} else {
				pixels.SetRGBA(i%f.Counts[1], i/f.Counts[1], heatRGB(f.scale.share(v)))
			}
		}
		s.stretch(frame, pixels)
	}
	f.eachTick(0, 7, func(share float64, label string) { markLeft(s, frame, share, label) })
	f.eachTick(1, letters(frame.right-frame.left)/10, func(share float64, label string) { markBelow(s, frame, share, label) })
	for _, t := range f.tiles {
		f.drawTile(s, frame, t)
	}
	f.drawBar(s, rectangle{frame.right + 16, frame.top, frame.right + 30, frame.bottom})
}

// drawTile outlines a tile, within those that it overlaps. A white edge sets the line off from any heat.
func (f *figure) drawTile(s surface, frame rectangle, t tile) {
	r := rectangle{frame.x(f.edge(1, t.box[1].Start)), frame.y(f.edge(0, t.box[0].Start)), frame.x(f.edge(1, t.box[1].Stop())), frame.y(f.edge(0, t.box[0].Stop()))}
	if t.sparse {
		r = frame // the borders of interleaved blocks are everywhere
	}
	width := min(2, (r.right-r.left)/12, (r.bottom-r.top)/12) // the borders of narrow blocks must not hide the values
	r = r.inset(width * (0.5 + float64(t.layer)))
	outline(s, r.inset(width*0.75), width/2, paper)
	outline(s, r, width, t.ink.rgb())
	r = r.inset(width * float64(f.layers-1-t.layer)) // clear of the borders within
	top := r.top + float64(t.layer)*(lineHeight-2)
	if label := t.label(letters((r.right - r.left) / 2)); label != "" && top+1.5*lineHeight < r.bottom {
		s.fill(rectangle{r.left, top, r.left + letterWidth*float64(len(label)) + 6, top + lineHeight - 2}, t.ink.rgb())
		s.write(label, point{r.left + 3, top + lineHeight/2 - 1}, start, paper)
	}
}

func (f *figure) drawBar(s surface, bar rectangle) {
	if f.scale.empty() {
		return
	}
	pixels := image.NewRGBA(image.Rect(0, 0, 1, heatSide))
	for y := range heatSide {
		share := 1 - float64(y)/heatSide
		pixels.SetRGBA(0, y, heatRGB(f.scale.share(f.scale.low*(1-share)+f.scale.high*share)))
	}
	s.stretch(bar, pixels)
	for _, v := range slices.Compact(f.scale.ticks(6, 0)) {
		y := bar.y(1 - f.scale.share(v))
		s.stroke([]point{{bar.right, y}, {bar.right + 4, y}}, 1, faint.rgb())
		s.write(f.scale.format(v), point{bar.right + 7, y}, start, faint.rgb())
	}
}

// heatRows is the most that a heat map has as text, without its borders.
const heatRows = 16

// maxParts is, for each axis, the most that get borders. More would crowd out the values.
var maxParts = [2]int{16, 8}

// heatRoom returns the columns that are left for values. A part may take one for its border, and one for being narrow.
func heatRoom(shape []int, columns int) int {
	return max(columns-len(strconv.Itoa(shape[0]))-2*maxParts[1]-2, 2)
}

// heatCells returns the most cells of a heat map as text. A sign is twice as high as it is wide.
func heatCells(shape []int, columns int) []int {
	room, square := heatRoom(shape, columns), 2*heatRows*float64(shape[1])/float64(shape[0])
	if shape[1] <= room {
		return []int{heatRows, room}
	}
	return []int{heatRows, int(min(max(square, 40), float64(room)))}
}

// A track is a row or a column of a heat map as text. A border lies between two indices, and any other track at one.
type track struct{ before, after, cell int }

func (t track) border() bool { return t.before != t.after }

// tracks lays an axis out, with each cell repeated.
func (f *figure) tracks(axis, repeats int, tiles []tile) (tracks []track) {
	cuts := []int{0, f.Shape[axis]}
	for _, t := range tiles {
		cuts = append(cuts, t.box[axis].Start, t.box[axis].Stop())
	}
	if cuts = slices.Compact(slices.Sorted(slices.Values(cuts))); len(cuts) > maxParts[axis]+1 {
		cuts, f.unmarked = []int{0, f.Shape[axis]}, true
	}
	place := func(index int) int { return int(math.Round(f.edge(axis, index) * float64(f.Counts[axis]*repeats))) }
	for i, cut := range cuts {
		tracks = append(tracks, track{cut - 1, cut, min(cut/f.Pitch[axis], f.Counts[axis]-1)})
		if i == len(cuts)-1 {
			break
		}
		for p := place(cut); p == place(cut) || p < place(cuts[i+1]); p++ {
			cell := min(p/repeats, (cuts[i+1]-1)/f.Pitch[axis])
			index := min(max(cell*f.Pitch[axis], cut), cuts[i+1]-1)
			tracks = append(tracks, track{index, index, cell})
		}
	}
	return tracks
}

func (f *figure) writeHeat(s *sheet) {
	drawn := f.tiling
	if slices.ContainsFunc(drawn.tiles, func(t tile) bool { return t.sparse }) {
		drawn.tiles, f.unmarked = []tile{{box: plan.Whole(f.Shape), ink: faint}}, true
	}
	high := max(1, min(2, heatRows/2/f.Counts[0]))
	wide := max(1, min(max(2*high, 32/f.Counts[1]), heatRoom(f.Shape, s.width)/f.Counts[1]))
	rows, columns := f.tracks(0, high, drawn.tiles), f.tracks(1, wide, drawn.tiles)
	left := len(strconv.Itoa(f.Shape[0])) + 1
	for y, row := range rows {
		if label := strconv.Itoa(row.after); row.border() {
			s.put(left-1-len(label), y, label, faint)
		}
		for x, column := range columns {
			m := f.heatMark(drawn, row, column)
			s.put(left+x, y, string(m.sign), m.ink)
		}
	}
	for x, column := range columns {
		if label := strconv.Itoa(column.after); column.border() {
			s.label(left+x-len(label)/2, len(rows), label, faint)
		}
	}
	nameTiles(s, drawn.tiles, rows, columns, left)
	f.writeBar(s, left, len(rows)+1)
}

// heatMark returns a piece of border where the owners around a place differ, and else its value.
func (f *figure) heatMark(drawn tiling, row, column track) mark {
	owners := []int{drawn.at(row.after, column.after), drawn.at(row.after, column.before), drawn.at(row.before, column.before), drawn.at(row.before, column.after)}
	arms := 0 // down, left, up and right
	for i, owner := range owners {
		if owner != owners[(i+1)%len(owners)] {
			arms |= 1 << i
		}
	}
	if arms != 0 {
		return mark{[]rune(" ╷╴┐╵│┘┤╶┌─┬└├┴┼")[arms], drawn.tiles[owners[slices.IndexFunc(owners, func(o int) bool { return o >= 0 })]].ink}
	}
	if !f.hasValues() {
		return blank
	}
	v := f.Means[row.cell*f.Counts[1]+column.cell]
	if e, odd := oddityOf(v); odd {
		return mark{e.sign, e.ink}
	}
	return shade(f.scale.share(v))
}

func shade(share float64) mark {
	level := min(int(share*float64(len(heats))), len(heats)-1)
	return mark{heats[level].sign, coldest - ink(level)}
}

// nameTiles writes each tile's name into its top border. Replicas follow each other there.
func nameTiles(s *sheet, tiles []tile, rows, columns []track, left int) {
	borderAt := func(tracks []track, index int) int {
		return slices.IndexFunc(tracks, func(t track) bool { return t.border() && t.after == index })
	}
	used := map[[2]int]int{}
	for _, t := range tiles {
		y, from, to := borderAt(rows, t.box[0].Start), borderAt(columns, t.box[1].Start), borderAt(columns, t.box[1].Stop())
		if y < 0 || from < 0 || t.name == "" || borderAt(rows, t.box[0].Stop()) < 0 {
			continue
		}
		at := from + 1 + used[[2]int{y, from}]
		label := t.label(to - at)
		s.put(left+at, y, label, t.ink)
		used[[2]int{y, from}] += len(label) + 1
	}
}

func (f *figure) writeBar(s *sheet, x, y int) {
	if f.scale.empty() {
		return
	}
	low, high := f.scale.format(f.scale.low), f.scale.format(f.scale.high)
	if f.scale.half() <= 0 {
		s.put(x, y, string(shade(0.5).sign), shade(0.5).ink)
		s.put(x+2, y, high, plain)
		return
	}
	s.put(x, y, low, plain)
	x += len(low) + 1
	wide := max(1, min(2, (s.width-x-len(high)-1)/len(heats)))
	for level, heat := range heats {
		s.put(x+wide*level, y, strings.Repeat(string(heat.sign), wide), coldest-ink(level))
	}
	s.put(x+wide*len(heats)+1, y, high, plain)
}
