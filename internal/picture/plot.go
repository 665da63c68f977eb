package picture

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// Plot is a line of a vector, or a heat map of a matrix. The array has elements.
type Plot struct {
	Name  string
	Array snapshot.Array
	// Reduce returns the array in at most that many cells on each axis.
	Reduce func(most []int) (snapshot.Coarse, error)
}

// labelRoom is the columns that a line as text leaves for its labels.
const labelRoom = 12

// Text returns the plot for a terminal.
func (p Plot) Text(style display.Style) (string, error) {
	s := &sheet{width: columnsOf(style)}
	most, draw := []int{dotsAcross * max(s.width-labelRoom, 1)}, (*figure).writeLine
	if len(p.Array.Shape) == 2 {
		most, draw = heatCells(p.Array.Shape, s.width), (*figure).writeHeat
	}
	f, err := p.figure(most)
	if err != nil {
		return "", err
	}
	draw(f, s)
	return style.Strong(shorten(p.title(), s.width)) + "\n" + s.text(style) + legendText(style, f.legend, f.remarks()), nil
}

// The most cells that an image has on an axis.
const (
	lineCells = 640
	heatSide  = 256
)

// Image returns the plot for a file or a page.
func (p Plot) Image() (Image, error) {
	most, draw, legendTop := []int{lineCells}, (*figure).drawLine, 380.0
	if len(p.Array.Shape) == 2 {
		most, draw, legendTop = []int{heatSide, heatSide}, (*figure).drawHeat, 500
	}
	f, err := p.figure(most)
	if err != nil {
		return Image{}, err
	}
	remarks := f.remarks()
	if !f.scale.empty() {
		remarks = append(remarks, remark(fmt.Sprintf("from %s to %s", f.scale.format(f.scale.low), f.scale.format(f.scale.high))))
	}
	legend := flow(letters(imageWidth-2*margin), f.legend, remarks)
	return Image{p.title(), int(legendTop) + lineHeight*len(legend), func(s surface) {
		draw(f, s, rectangle{margin, 42, imageWidth - margin, legendTop - 38})
		drawLegend(s, legend, legendTop)
	}}, nil
}

func (p Plot) title() string {
	return fmt.Sprintf("%s: %v%v  %s", shorten(p.Name, 40), p.Array.DType, p.Array.Shape, p.Array.Layout)
}

// A figure is a plot at one resolution.
type figure struct {
	snapshot.Array
	snapshot.Coarse
	tiling
	scale    scale
	unmarked bool // it has been drawn without some borders
}

func (p Plot) figure(most []int) (*figure, error) {
	cells, err := p.Reduce(most)
	if err != nil {
		return nil, err
	}
	s := scaleOf(cells.Means, cells.LeastFinite, cells.GreatestFinite)
	if cells.Means != nil && plan.Size(cells.Pitch) > 1 && !s.empty() && s.half() < 1e-12*math.Abs(s.high) {
		s.low = s.high // the means of a constant differ in their last bits
	}
	return &figure{Array: p.Array, Coarse: cells, tiling: tilingOf(p.Array), scale: s}, nil
}

func (f *figure) hasValues() bool { return f.Means != nil || f.Least != nil }

// edge returns where an index starts on an axis, from 0 to 1. All cells are equally wide.
func (f *figure) edge(axis, index int) float64 {
	if index == f.Shape[axis] {
		return 1
	}
	return float64(index) / float64(f.Pitch[axis]*f.Counts[axis])
}

// eachTick visits about as many round indices of an axis as wanted.
func (f *figure) eachTick(axis, wanted int, visit func(share float64, label string)) {
	for _, index := range slices.Compact(scale{0, float64(f.Shape[axis] - 1)}.ticks(wanted, 1)) {
		label := strconv.FormatFloat(index, 'f', 0, 64)
		if short := strconv.FormatFloat(index, 'e', -1, 64); index >= 1e7 && len(short) < len(label) {
			label = short
		}
		visit((index+0.5)/float64(f.Pitch[axis]*f.Counts[axis]), label)
	}
}

// An oddity is a value that lies on no scale.
type oddity struct {
	entry
	is func(float64) bool
}

var oddities = []oddity{
	{entry{'?', nanInk, "NaN"}, math.IsNaN},
	{entry{'▲', aboveInk, "+Inf"}, func(v float64) bool { return math.IsInf(v, 1) }},
	{entry{'▼', belowInk, "-Inf"}, func(v float64) bool { return math.IsInf(v, -1) }},
}

func oddityOf(v float64) (entry, bool) {
	for _, o := range oddities {
		if o.is(v) {
			return o.entry, true
		}
	}
	return entry{}, false
}

// remarks says what is shown, where that is not simply the elements.
func (f *figure) remarks() (entries []entry) {
	if f.unmarked {
		entries = append(entries, remark("the blocks lie too close for borders"))
	}
	if !f.hasValues() {
		return append(entries, remark("dry devices hold no values to draw"))
	}
	for _, o := range oddities {
		if slices.ContainsFunc(slices.Concat(f.Means, f.Least, f.Greatest), o.is) {
			entries = append(entries, o.entry)
		}
	}
	if f.DType.Kind() == kernel.KindComplex {
		entries = append(entries, remark("magnitudes of complex values"))
	}
	switch {
	case plan.Size(f.Pitch) == 1:
	case len(f.Pitch) == 1:
		entries = append(entries, remark(fmt.Sprintf("the least and the greatest of each %d elements", f.Pitch[0])))
	default:
		entries = append(entries, remark(fmt.Sprintf("the mean of each %d×%d elements", f.Pitch[0], f.Pitch[1])))
	}
	return entries
}
