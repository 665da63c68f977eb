package picture

import (
	"image/color"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/display"
)

// An ink is a colour in any format: a device's by its ID, or one of those below.
type ink int

const (
	plain ink = device.Host - iota
	faint
	nanInk
	aboveInk // of +Inf
	belowInk
	coldest // the levels of heat follow, downwards
)

// heats are the levels of a heat map as text: their signs, and their colours among a terminal's 256.
var heats = []struct {
	sign rune
	code int
}{{'.', 53}, {':', 54}, {'-', 61}, {'=', 31}, {'+', 30}, {'*', 36}, {'#', 71}, {'%', 113}, {'@', 184}, {'█', 226}}

var (
	paper = color.RGBA{0xff, 0xff, 0xff, 0xff}
	rule  = color.RGBA{0xe4, 0xe4, 0xe4, 0xff}
)

func (i ink) paint(text string, style display.Style) string {
	switch {
	case i == faint:
		return style.Faint(text)
	case i <= coldest:
		return style.Patch(heats[coldest-i].code, text)
	case i < faint:
		return style.Alarm(text)
	}
	return style.OfDevice(int(i), text)
}

func (i ink) rgb() color.RGBA {
	switch i {
	case plain:
		return color.RGBA{0x20, 0x20, 0x20, 0xff}
	case faint:
		return color.RGBA{0x68, 0x68, 0x68, 0xff}
	case nanInk:
		return color.RGBA{0xb0, 0xb0, 0xb0, 0xff}
	case aboveInk:
		return color.RGBA{0xe8, 0x10, 0x10, 0xff}
	case belowInk:
		return color.RGBA{0x00, 0x00, 0x00, 0xff}
	}
	return display.DeviceRGB(int(i))
}

// heatRGB returns the colour of a share of a scale. It grows lighter all the way, and so reads in grey too.
func heatRGB(share float64) color.RGBA {
	stops := []color.RGBA{{68, 1, 84, 255}, {59, 82, 139, 255}, {33, 145, 140, 255}, {94, 201, 98, 255}, {253, 231, 37, 255}}
	at := share * float64(len(stops)-1)
	below := min(int(at), len(stops)-2)
	return blend(stops[below], stops[below+1], at-float64(below))
}

func blend(a, b color.RGBA, share float64) color.RGBA {
	mix := func(x, y uint8) uint8 { return uint8(float64(x) + share*(float64(y)-float64(x))) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xff}
}
