package picture

import (
	"image"
	"image/color"
)

// Text in an image has one size, in a font whose letters are equally wide.
const (
	fontSize    = 12.0
	letterWidth = 0.6 * fontSize
	lineHeight  = 18.0
)

// An anchor is the point of a text that lies at its position, as a share of its width.
type anchor float64

const (
	start  anchor = 0
	middle anchor = 0.5
	end    anchor = 1
)

// A point counts pixels from the top left corner.
type point struct{ x, y float64 }

type rectangle struct{ left, top, right, bottom float64 }

func (r rectangle) x(share float64) float64 { return r.left + share*(r.right-r.left) }
func (r rectangle) y(share float64) float64 { return r.top + share*(r.bottom-r.top) }

func (r rectangle) inset(by float64) rectangle {
	across, down := min(by, (r.right-r.left)/2), min(by, (r.bottom-r.top)/2)
	return rectangle{r.left + across, r.top + down, r.right - across, r.bottom - down}
}

// A surface is a format that can be drawn on.
type surface interface {
	fill(r rectangle, c color.RGBA)
	// stroke joins the points, with round ends. A single point is a dot.
	stroke(points []point, width float64, c color.RGBA)
	// write centres a text on the height of its position.
	write(text string, at point, a anchor, c color.RGBA)
	// stretch fills a rectangle with an image, whose pixels stay sharp.
	stretch(r rectangle, pixels image.Image)
}

// Image is a picture that can be written as SVG or PNG. It brings its own white paper, and so suits any page.
type Image struct {
	title  string
	height int
	draw   func(surface)
}

const (
	imageWidth = 760
	margin     = 16
)

func (m Image) drawOn(s surface) {
	s.fill(rectangle{0, 0, imageWidth, float64(m.height)}, paper)
	s.write(shorten(m.title, letters(imageWidth-2*margin)), point{margin, margin + 2}, start, plain.rgb())
	m.draw(s)
}

// letters returns how many fit in a width.
func letters(width float64) int { return int(width / letterWidth) }

func outline(s surface, r rectangle, width float64, c color.RGBA) {
	s.stroke([]point{{r.left, r.top}, {r.right, r.top}, {r.right, r.bottom}, {r.left, r.bottom}, {r.left, r.top}}, width, c)
}

// markBelow puts a tick and its label under a frame.
func markBelow(s surface, frame rectangle, share float64, label string) {
	x := frame.x(share)
	s.stroke([]point{{x, frame.bottom}, {x, frame.bottom + 4}}, 1, faint.rgb())
	s.write(label, point{min(x, imageWidth-2-letterWidth*float64(len(label))/2), frame.bottom + 13}, middle, faint.rgb())
}

// markLeft puts a tick and its label to the left of a frame.
func markLeft(s surface, frame rectangle, share float64, label string) {
	y := frame.y(share)
	s.stroke([]point{{frame.left - 4, y}, {frame.left, y}}, 1, faint.rgb())
	s.write(label, point{frame.left - 7, y}, end, faint.rgb())
}

// drawLegend draws lines of entries from a height on.
func drawLegend(s surface, lines [][]entry, top float64) {
	for row, entries := range lines {
		at := point{margin, top + lineHeight*float64(row)}
		for _, e := range entries {
			if e.sign != 0 {
				s.fill(rectangle{at.x, at.y - 5, at.x + 10, at.y + 5}, e.ink.rgb())
			}
			s.write(e.text, point{at.x + letterWidth*float64(e.indent()), at.y}, start, plain.rgb())
			at.x += letterWidth * float64(e.width()+entryGap)
		}
	}
}
