package editor

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/chzyer/readline"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

// maxUndos is how many steps back undo can go.
const maxUndos = 200

// Language is what the editor asks about a cell. Cursors and starts are offsets in bytes.
type Language struct {
	Incomplete func(cell string) bool
	Complete   func(cell string, cursor int) (start int, candidates []string)
	Inspect    func(cell string, cursor int) string
}

// outcome is what a key asks of the terminal.
type outcome int

const (
	goOn outcome = iota
	accept
	discard
	leave
	suspend
	clearScreen
)

var (
	moves = map[rune]motion{
		readline.CharBackward: characterLeft, readline.CharForward: characterRight,
		readline.MetaBackward: wordLeft, readline.MetaForward: wordRight,
		readline.CharLineStart: lineStart, readline.CharLineEnd: lineEnd,
		keyCellStart: cellStart, keyCellEnd: cellEnd,
	}
	deletions = map[rune]motion{
		readline.CharBackspace: characterLeft, readline.CharCtrlH: characterLeft,
		keyDelete: characterRight, readline.CharDelete: characterRight,
	}
	kills = map[rune]motion{
		readline.CharCtrlU: orElse(lineStart, characterLeft), readline.CharKill: orElse(lineEnd, characterRight),
		readline.MetaBackspace: wordLeft, readline.MetaDelete: wordRight, readline.CharCtrlW: spaceLeft,
	}
)

// draft is a cell that is being typed.
type draft struct {
	buffer
	language Language
	recall   recall
	search   *search // nil unless Ctrl-R is at work
	menu     *menu   // nil unless Tab has listed candidates
	note     string  // shown under the cell until the next key
	earlier  []text  // what undo returns to, oldest first
	lastKey  rune
	column   int // the column that Up and Down aim at
}

func newDraft(b buffer, language Language, history []string, initial string) *draft {
	b.set(text{before: initial})
	return &draft{buffer: b, language: language, recall: newRecall(history)}
}

// press does what a key means. For keyPaste, pasted is the text.
func (d *draft) press(key rune, pasted string) outcome {
	defer func() { d.lastKey = key }()
	d.note = ""
	if len(pasted) > maxPasteBytes {
		d.note = fmt.Sprintf("The paste is dropped: it is larger than the limit of %s.", bytesize.Format(maxPasteBytes))
		return goOn
	}
	if d.search != nil && d.searchTakes(key, pasted) || d.menu != nil && d.menuTakes(key) {
		return goOn
	}
	switch {
	case key == keyEnter || key == keyBareEnter:
		if !d.language.Incomplete(d.text().String()) {
			return accept
		}
	case key == readline.CharInterrupt:
		return discard
	case key == readline.CharDelete && d.Len() == 0:
		return leave
	case key == readline.CharCtrlZ:
		return suspend
	case key == readline.CharCtrlL:
		return clearScreen
	case key == keyUndo:
		d.undo()
		return goOn
	}
	was := d.text()
	d.edit(key, pasted)
	if inSameWord := inWord(key) && inWord(d.lastKey); !inSameWord && d.text().String() != was.String() {
		d.earlier = append(d.earlier[max(0, len(d.earlier)-maxUndos+1):], was)
	}
	return goOn
}

func (d *draft) edit(key rune, pasted string) {
	switch key {
	case keyPaste:
		d.WriteString(pasted)
	case keyBareEnter:
		d.WriteRune('\n')
	case keyEnter, keyAltEnter, keyCtrlO:
		d.set(openLine(d.text()))
	case readline.CharPrev, readline.CharNext:
		d.upOrDown(key)
	case keyOlder:
		d.set(d.recall.step(d.text(), older))
	case keyNewer:
		d.set(d.recall.step(d.text(), newer))
	case readline.CharBckSearch, readline.CharFwdSearch:
		d.search = &search{origin: d.text(), index: len(d.recall.cells)}
	case readline.CharTab:
		d.tab()
	case keyShiftTab:
		d.shiftTab()
	case readline.CharCtrlY:
		d.Yank()
	case readline.CharTranspose:
		d.transpose()
	default:
		d.moveOrType(key)
	}
}

func (d *draft) moveOrType(key rune) {
	switch {
	case moves[key] != nil:
		d.move(moves[key])
	case deletions[key] != nil:
		d.delete(deletions[key])
	case kills[key] != nil:
		d.kill(kills[key], kills[d.lastKey] != nil)
	case isCharacter(key):
		d.WriteRune(key)
		d.set(outdent(d.text()))
	}
}

func isCharacter(key rune) bool {
	return key > 0 && !unicode.IsControl(key) && (key < keyPaste || key >= keysEnd)
}

func (d *draft) undo() {
	if last := len(d.earlier) - 1; last >= 0 {
		d.set(d.earlier[last])
		d.earlier = d.earlier[:last]
	}
}

// upOrDown goes to the neighbouring line, or where there is none, to the neighbouring cell of the history.
func (d *draft) upOrDown(key rune) {
	t := d.text()
	if d.lastKey != readline.CharPrev && d.lastKey != readline.CharNext {
		d.column = columnAtCursor(t)
	}
	direction, target := older, lineStart(t)-1
	if key == readline.CharNext {
		direction, target = newer, lineEnd(t)+1
	}
	if target < 0 || target > cellEnd(t) {
		d.set(d.recall.step(t, direction))
		d.column = columnAtCursor(d.text())
		return
	}
	t = t.at(target)
	start := lineStart(t)
	d.set(t.at(start + offsetOfColumn(t.String()[start:lineEnd(t)], d.column)))
}

// inIndentation reports whether only space lies between the start of the line and the cursor.
func inIndentation(t text) bool { return strings.Trim(t.before[lineStart(t):], " \t") == "" }
