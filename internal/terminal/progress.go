package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/schollz/progressbar/v3"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/bytesize"
)

const (
	barDelay   = 500 * time.Millisecond // a load or a save that is quicker shows no bar
	barRefresh = 100 * time.Millisecond
	eraseLine  = "\r\x1b[K"
)

// ShowProgress has long loads and saves draw a bar on standard error, if that is a terminal.
func (c Console) ShowProgress() {
	if isTerminal(c.Err) && os.Getenv("TERM") != "dumb" {
		arrayfile.ShowProgress(barDelay, c.newBar)
	}
}

// fileBar is one line that is drawn again and again, and then erased.
type fileBar struct {
	screen *os.File
	label  string
	width  int
	bar    *progressbar.ProgressBar
	drawn  time.Time
}

func (c Console) newBar(label string) arrayfile.Bar {
	width := c.styleOf(c.Err).Width
	if width == 0 {
		width = 80
	}
	const figures = len(" 100% ||  1023.9 MiB of 1023.9 MiB")
	room := max(width-figures, 2)
	label = runewidth.Truncate(label, room*2/3, "…")
	length := max(min(room-runewidth.StringWidth(label)-1, 40), 1)
	// The library only renders: its own drawing would leave a line that has wrapped, or a bar that was cut short.
	bar := progressbar.NewOptions(100, progressbar.OptionSetWriter(io.Discard), progressbar.OptionSetWidth(length),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	return &fileBar{screen: c.Err, label: label, width: width, bar: bar}
}

func (b *fileBar) Show(done, total int64) {
	if time.Since(b.drawn) < barRefresh {
		return
	}
	b.drawn = time.Now()
	_ = b.bar.Set(int(100 * float64(done) / float64(max(total, 1)))) // it fails only beyond 100
	text := fmt.Sprintf("%s %s %s of %s", b.label, strings.TrimSpace(b.bar.String()), bytesize.Format(done), bytesize.Format(total))
	fmt.Fprint(b.screen, eraseLine, runewidth.Truncate(text, b.width-1, ""))
}

func (b *fileBar) Close() { fmt.Fprint(b.screen, eraseLine) }
