package picture

import (
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/color"
	"strings"
)

// SVG returns the image as a document. Its texts stay text, whatever they hold.
func (m Image) SVG() string {
	var s svg
	fmt.Fprintf(&s, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="%g" stroke-linecap="round" stroke-linejoin="round">`+
		"\n<title>%s</title>\n", imageWidth, m.height, fontSize, html.EscapeString(printable(m.title)))
	m.drawOn(&s)
	return s.String() + "</svg>\n"
}

type svg struct{ strings.Builder }

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func (r rectangle) attributes() string {
	return fmt.Sprintf(`x="%.1f" y="%.1f" width="%.1f" height="%.1f"`, r.left, r.top, r.right-r.left, r.bottom-r.top)
}

func (s *svg) fill(r rectangle, c color.RGBA) {
	fmt.Fprintf(s, "<rect %s fill=%q/>\n", r.attributes(), hex(c))
}

func (s *svg) stroke(points []point, width float64, c color.RGBA) {
	fmt.Fprintf(s, `<path fill="none" stroke=%q stroke-width="%g" d="M`, hex(c), width)
	for _, p := range points {
		fmt.Fprintf(s, "%.1f,%.1f ", p.x, p.y)
	}
	s.WriteString("h0\"/>\n") // without a segment, a dot would not be drawn
}

func (s *svg) write(text string, at point, a anchor, c color.RGBA) {
	fmt.Fprintf(s, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=%q fill=%q xml:space=\"preserve\">%s</text>\n",
		at.x, at.y+fontSize/3, map[anchor]string{start: "start", middle: "middle", end: "end"}[a], hex(c), html.EscapeString(printable(text)))
}

func (s *svg) stretch(r rectangle, pixels image.Image) {
	fmt.Fprintf(s, `<image %s preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,%s"/>`+"\n",
		r.attributes(), base64.StdEncoding.EncodeToString(encodePNG(pixels)))
}
