package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/chzyer/readline"
)

// Readline edits one line of runes that are each one column wide. What does not fit that is replaced,
// while it is edited, by a code point that Unicode keeps for a program's inner use.
const (
	newlineMark = '\uFDD0'
	tabMark     = '\uFDD1'
	deleteMark  = '\uFDD2'
)

var (
	toMarks   = strings.NewReplacer("\n", string(newlineMark), "\t", string(tabMark))
	fromMarks = strings.NewReplacer(string(newlineMark), "\n", string(tabMark), "\t")

	// Readline takes Ctrl-Space, and Delete on an empty line, for the end of input, and does not know
	// the Home and End of tmux. No replacement is longer than its key.
	keyRepairs = strings.NewReplacer("\x00", "", "\x1b[3~", string(deleteMark), "\x1b[1~", "\x1b[H", "\x1b[4~", "\x1b[F")
)

// errCleared says that Ctrl-C threw the input away.
var errCleared = readline.ErrInterrupt

// editor reads lines from a person.
type editor struct {
	console Console
	screen  *os.File
	line    *readline.Instance
}

func newEditor(c Console) (*editor, error) {
	e := &editor{console: c, screen: c.Out}
	if !isTerminal(c.Out) {
		e.screen = c.Err
	}
	config := &readline.Config{
		Stdin:                  keyboard{c.In},
		Stdout:                 e.screen,
		Stderr:                 c.Err,
		HistoryLimit:           maxRecalled,
		DisableAutoSaveHistory: true,
		HistorySearchFold:      true,
		EOFPrompt:              "\n",
		Painter:                markPainter{},
		FuncGetWidth:           func() int { return c.styleOf(e.screen).Width },
	}
	config.SetListener(deleteForward)
	var err error
	e.line, err = readline.NewEx(config)
	return e, err
}

func (e *editor) close() { e.line.Close() }

// linesOf returns the source of the lines of the cell with that number.
func (e *editor) linesOf(number int) lineSource {
	return func(continued bool) (string, error) {
		e.line.SetPrompt(e.console.styleOf(e.screen).Prompt(promptText(number, continued)) + " ")
		text, err := e.line.Readline()
		return fromMarks.Replace(text), err
	}
}

// promptText returns "In [7]:", or "   ...:" of the same width.
func promptText(number int, continued bool) string {
	text := fmt.Sprintf("In [%d]:", number)
	if continued {
		return fmt.Sprintf("%*s", len(text), "...:")
	}
	return text
}

// remember lets the arrow keys and Ctrl-R recall a cell, whole.
func (e *editor) remember(cell string) {
	// Saving nothing returns to the newest entry; from an older one, readline would save that in the cell's place.
	// Without a file of its own, it has no error to give.
	_ = errors.Join(e.line.SaveHistory(""), e.line.SaveHistory(toMarks.Replace(cell)))
}

// keyboard is the terminal's input, as readline should see it.
type keyboard struct{ io.Reader }

func (k keyboard) Read(p []byte) (int, error) {
	n, err := k.Reader.Read(p)
	return copy(p, keyRepairs.Replace(string(p[:n]))), err
}

func (keyboard) Close() error { return nil }

// deleteForward removes the mark that the Delete key has typed, and the rune after it.
func deleteForward(line []rune, cursor int, key rune) ([]rune, int, bool) {
	if key != deleteMark || cursor == 0 || line[cursor-1] != deleteMark {
		return nil, 0, false
	}
	return slices.Delete(line, cursor-1, min(cursor+1, len(line))), cursor - 1, true
}

// markPainter shows what the marks stand for.
type markPainter struct{}

var markLooks = strings.NewReplacer(string(newlineMark), "↵", string(tabMark), " ", string(deleteMark), " ")

func (markPainter) Paint(line []rune, _ int) []rune { return []rune(markLooks.Replace(string(line))) }
