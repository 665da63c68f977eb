package display

import (
	"github.com/fatih/color"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/device"
)

// Style is what the place where a text is shown can take.
type Style struct {
	Width int // in columns; 0 is unlimited
	Color bool
	// Decimals is the most digits that a float has after its point. With nil it has four significant ones.
	Decimals *int
}

// ink is how a piece of text looks in colour. Nil is the terminal's own look.
type ink []color.Attribute

var (
	strong = ink{color.Bold}
	faint  = ink{color.Faint}

	// States are bold and devices are not, so the two never look alike.
	stateInks = map[coherence.State]ink{
		coherence.Invalid:  {color.Bold, color.FgRed},
		coherence.Shared:   {color.Bold, color.FgBlue},
		coherence.Modified: {color.Bold, color.FgGreen},
		coherence.Partial:  {color.Bold, color.FgYellow},
		coherence.Pending:  {color.Bold, color.FgMagenta},
	}
	deviceColors = []color.Attribute{
		color.FgCyan, color.FgMagenta, color.FgYellow, color.FgHiBlue,
		color.FgHiGreen, color.FgHiRed, color.FgHiCyan, color.FgHiMagenta,
	}
)

func deviceInk(id int) ink {
	if id == device.Host {
		return nil
	}
	return ink{deviceColors[id%len(deviceColors)]}
}

func (s Style) paint(text string, with ink) string {
	if !s.Color || with == nil || text == "" {
		return text
	}
	c := color.New(with...)
	c.EnableColor()
	return c.Sprint(text)
}

// Strong returns text that stands out, such as a heading.
func (s Style) Strong(text string) string { return s.paint(text, strong) }

// Faint returns text that stays in the background, such as a remark.
func (s Style) Faint(text string) string { return s.paint(text, faint) }

// Alarm returns the text of an error.
func (s Style) Alarm(text string) string { return s.paint(text, ink{color.FgRed}) }

// Prompt returns the text that asks for a cell.
func (s Style) Prompt(text string) string { return s.paint(text, ink{color.FgGreen}) }
