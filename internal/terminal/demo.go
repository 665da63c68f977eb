package terminal

import (
	"bufio"
	"context"
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/interp"
)

const demoWidth = 80

// demoScript is a template over the number of devices. A line that starts with "# " is a chapter's title, and
// one that starts with "> " is a cell. The others are paragraphs.
//
//go:embed demo.txt
var demoScript string

// Demo runs a short series of cells with explanations. On a terminal it waits for Enter before each chapter.
func (c Console) Demo(devices int) error {
	var script strings.Builder
	functions := template.FuncMap{
		"times": func(a, b int) int { return a * b },
		"minus": func(a, b int) int { return a - b },
	}
	if err := template.Must(template.New("demo").Funcs(functions).Parse(demoScript)).Execute(&script, devices); err != nil {
		return err
	}
	session := c.newSession(c.In, func() int { return c.demoStyle().Width })
	return untilInterrupted(session, func(ctx context.Context) error { return c.play(ctx, session, script.String()) })
}

func (c Console) demoStyle() display.Style {
	style := c.Style()
	if style.Width == 0 {
		style.Width = demoWidth
	}
	return style
}

func (c Console) play(ctx context.Context, session *interp.Session, script string) error {
	keys, chapter := bufio.NewScanner(c.In), 0
	for line := range strings.Lines(script) {
		if ctx.Err() != nil {
			break
		}
		line, style := strings.TrimRight(line, "\r\n"), c.demoStyle()
		if title, ok := strings.CutPrefix(line, "# "); ok {
			if chapter++; chapter > 1 {
				c.pause(keys)
			}
			title = fmt.Sprintf("── %d. %s ", chapter, title)
			fmt.Fprintln(c.Out, style.Strong(title+strings.Repeat("─", max(0, min(style.Width, demoWidth)-len([]rune(title))))))
		} else if cell, ok := strings.CutPrefix(line, "> "); ok {
			fmt.Fprintln(c.Out, style.Prompt(promptText(session.Count())), style.Code(cell))
			if err := session.Execute(cell); err != nil {
				return err
			}
		} else {
			fmt.Fprintln(c.Out, display.Style{Width: min(style.Width, demoWidth)}.Wrap(line))
		}
	}
	return nil
}

// pause waits for Enter if a person is there to press it, and then erases its own line.
func (c Console) pause(keys *bufio.Scanner) {
	if c.Interactive() && isTerminal(c.Out) {
		const up = "\x1b[A"
		fmt.Fprint(c.Out, c.Style().Faint("Enter goes on; Ctrl-C stops."))
		if keys.Scan() {
			fmt.Fprint(c.Out, up)
		}
		fmt.Fprint(c.Out, eraseLine)
	}
}
