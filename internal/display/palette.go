package display

import (
	imagecolor "image/color"

	"github.com/fatih/color"
)

// deviceRGBs are deviceColors for paper that is white.
var deviceRGBs = []uint32{0x0097a7, 0xb0309f, 0xc48a00, 0x3d6fe8, 0x2e9e3a, 0xe0443a, 0x38b8c8, 0xe070d8}

// DeviceRGB returns the colour of a device, other than Host, in an image.
func DeviceRGB(id int) imagecolor.RGBA {
	rgb := deviceRGBs[id%len(deviceRGBs)]
	return imagecolor.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

// OfDevice returns text in a device's colour.
func (s Style) OfDevice(id int, text string) string { return s.paint(text, deviceInk(id)) }

// Patch returns text that one of a terminal's 256 colours covers. Without colour, the text shows instead.
func (s Style) Patch(code int, text string) string {
	const foreground, background, indexed = 38, 48, 5
	return s.paint(text, ink{foreground, indexed, color.Attribute(code), background, indexed, color.Attribute(code)})
}
