package editor

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/chzyer/readline"
	"golang.org/x/term"

	"github.com/xrepl-go/xrepl/internal/display"
)

const (
	bracketPastes   = "\x1b[?2004h"
	unbracketPastes = "\x1b[?2004l"

	// For a terminal that does not know its size.
	defaultWidth, defaultHeight = 80, 24
)

// Editor reads cells from a terminal.
type Editor struct {
	out      *os.File
	color    bool
	language Language
	history  []string
	lines    []string // the history of ReadLine
	pasted   []string // the lines of a paste that ReadLine has yet to return

	keyboard *keyboard
	terminal *readline.Terminal
	keys     chan rune
	signals  chan os.Signal

	buffer buffer // outlives a draft, and so does what was killed
	draft  *draft
	view   view
	screen screen
}

// New returns an editor that reads in and draws on out, which are one terminal. It stays until the process ends.
func New(in, out *os.File, color bool, language Language) (*Editor, error) {
	// The modes are saved once, so that those which a command or a shell left behind are never taken for the user's.
	fd := int(in.Fd())
	modes, err := readline.GetState(fd)
	if err != nil {
		return nil, fmt.Errorf("the terminal's modes: %w", err)
	}
	e := &Editor{
		out: out, color: color, language: language, keyboard: newKeyboard(tty{in}),
		keys: make(chan rune), signals: make(chan os.Signal, len(watchedSignals)+1),
		buffer: newBuffer(), screen: screen{out: out},
	}
	e.terminal, err = readline.NewTerminal(&readline.Config{
		Stdin:       e.keyboard,
		Stdout:      out,
		FuncMakeRaw: func() error { return makeRaw(fd) },
		FuncExitRaw: func() error { return readline.Restore(fd, modes) },
	})
	if err != nil {
		return nil, err
	}
	go func() {
		defer close(e.keys)
		for key := e.terminal.ReadRune(); key != 0; key = e.terminal.ReadRune() {
			e.keys <- key
		}
	}()
	return e, nil
}

// Remember lets later cells recall these.
func (e *Editor) Remember(cells ...string) { e.history = append(e.history, cells...) }

// Read returns the next cell, which starts as the initial text. The cell is empty if Ctrl-C threw it away.
// The error is io.EOF after Ctrl-D, or when the terminal has gone.
func (e *Editor) Read(prompt, initial string) (string, error) {
	e.pasted = nil
	cell, _, err := e.edit(prompt, newDraft(e.buffer, e.language, e.history, lineEnds.Replace(initial)))
	return cell, err
}

// noLanguage is that of a line, which Enter always ends.
var noLanguage = Language{
	Incomplete: func(string) bool { return false },
	Complete:   func(_ string, cursor int) (int, []string) { return cursor, nil },
	Inspect:    func(string, int) string { return "" },
}

// ReadLine returns a line that is no cell, and has a history of its own. Ctrl-C starts it again; the error is as Read's.
func (e *Editor) ReadLine(prompt string) (string, error) {
	for len(e.pasted) == 0 {
		text, accepted, err := e.edit(prompt, newDraft(e.buffer, noLanguage, e.lines, ""))
		if err != nil {
			return "", err
		} else if accepted {
			e.pasted = strings.Split(strings.TrimRight(text, "\n"), "\n")
		}
	}
	line := e.pasted[0]
	if e.pasted = e.pasted[1:]; strings.TrimSpace(line) != "" {
		e.lines = append(e.lines, line)
	}
	return line, nil
}

func (e *Editor) edit(prompt string, d *draft) (text string, accepted bool, err error) {
	e.draft, e.view = d, view{prompt: prompt}
	defer e.release()
	if err := e.acquire(); err != nil {
		return "", false, err
	}
	e.keyboard.noteTypedAhead()
	e.terminal.KickRead()
	for {
		e.draw(func() frame { return e.view.frame(e.draft) })
		switch e.next() {
		case accept:
			e.finish("")
			return e.draft.text().String(), true, nil
		case discard:
			e.finish("^C")
			return "", false, nil
		case leave:
			e.finish("")
			return "", false, io.EOF
		case suspend:
			e.finish("")
			e.suspend()
		case clearScreen:
			e.screen.forget(eraseScreen)
		}
	}
}

// next waits for a key or a signal.
func (e *Editor) next() outcome {
	select {
	case received := <-e.signals:
		e.handle(received)
		return goOn
	case key, open := <-e.keys:
		if !open {
			return leave
		}
		var pasted string
		if key == keyPaste {
			pasted = <-e.keyboard.pastes
		}
		result := e.draft.press(key, pasted)
		if pausesAfter(key) && result == goOn {
			e.terminal.KickRead()
		}
		return result
	}
}

// pausesAfter reports whether readline stops reading after a key until it is kicked. Only these keys end a Read,
// so nothing reads the terminal between Reads.
func pausesAfter(key rune) bool {
	return key == keyEnter || key == keyBareEnter || key == readline.CharInterrupt || key == readline.CharDelete
}

func (e *Editor) acquire() error {
	watch(e.signals)
	if err := e.terminal.EnterRawMode(); err != nil {
		return fmt.Errorf("the terminal's modes: %w", err)
	}
	e.screen.write(bracketPastes)
	return nil
}

func (e *Editor) release() {
	e.screen.write(unbracketPastes)
	e.RestoreModes()
	signal.Stop(e.signals)
}

// RestoreModes puts the terminal's modes back as New found them.
func (e *Editor) RestoreModes() {
	_ = e.terminal.ExitRawMode() // fails only for a terminal that has gone
}

// draw shows a frame that is made for the terminal's present size.
func (e *Editor) draw(makeFrame func() frame) {
	width, height, _ := term.GetSize(int(e.out.Fd()))
	width, height = cmp.Or(max(width, 0), defaultWidth), cmp.Or(max(height, 0), defaultHeight)
	e.view.style, e.view.height = display.Style{Width: width, Color: e.color}, height
	e.screen.draw(makeFrame(), width, height)
}

// finish leaves the whole cell on the screen with a mark after it, and the cursor under it.
func (e *Editor) finish(mark string) {
	e.draw(func() frame { return e.view.whole(e.draft.text().String()) })
	e.screen.forget(mark + "\r\n")
}
