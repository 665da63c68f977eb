package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// zoom is how many pixels of a PNG stand for one of an image's, in each direction.
const zoom = 2

// PNG returns the image as a file.
func (m Image) PNG() []byte {
	// Neither call fails for the font that is built in.
	typeface, _ := opentype.Parse(gomono.TTF)
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: fontSize * zoom, DPI: 72})
	b := bitmap{image.NewRGBA(image.Rect(0, 0, imageWidth*zoom, m.height*zoom)), face}
	m.drawOn(b)
	return encodePNG(b.RGBA)
}

func encodePNG(pixels image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, pixels) // fails only for an empty image, or a writer that does
	return file.Bytes()
}

type bitmap struct {
	*image.RGBA
	face font.Face
}

func (r rectangle) pixels() image.Rectangle {
	round := func(v float64) int { return int(math.Round(v * zoom)) }
	return image.Rect(round(r.left), round(r.top), round(r.right), round(r.bottom))
}

func (b bitmap) fill(r rectangle, c color.RGBA) {
	draw.Draw(b.RGBA, r.pixels(), image.NewUniform(c), image.Point{}, draw.Src)
}

// stroke fills, for each segment, the outline of the half circles at its two ends.
func (b bitmap) stroke(points []point, width float64, c color.RGBA) {
	const corners = 6 // of a half circle
	var bounds image.Rectangle
	for _, p := range points {
		bounds = bounds.Union(rectangle{p.x - width, p.y - width, p.x + width, p.y + width}.pixels())
	}
	bounds = bounds.Intersect(b.Rect)
	path := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	for i, to := range points {
		from, add := points[max(i-1, 0)], path.MoveTo
		heading := math.Atan2(to.y-from.y, to.x-from.x)
		for half, p := range []point{to, from} {
			for corner := range corners + 1 {
				sin, cos := math.Sincos(heading + math.Pi*(float64(half)+float64(corner)/corners-0.5))
				add(float32((p.x+cos*width/2)*zoom)-float32(bounds.Min.X), float32((p.y+sin*width/2)*zoom)-float32(bounds.Min.Y))
				add = path.LineTo
			}
		}
		path.ClosePath()
	}
	path.Draw(b.RGBA, bounds, image.NewUniform(c), image.Point{})
}

func (b bitmap) write(text string, at point, a anchor, c color.RGBA) {
	pen, text := font.Drawer{Dst: b.RGBA, Src: image.NewUniform(c), Face: b.face}, printable(text)
	pen.Dot = fixed.P(int(at.x*zoom-float64(a)*float64(pen.MeasureString(text).Round())), int((at.y+fontSize/3)*zoom))
	pen.DrawString(text)
}

func (b bitmap) stretch(r rectangle, pixels image.Image) {
	draw.NearestNeighbor.Scale(b.RGBA, r.pixels(), pixels, pixels.Bounds(), draw.Src, nil)
}
