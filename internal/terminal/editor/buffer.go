package editor

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chzyer/readline"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// text is a cell, cut at the cursor.
type text struct{ before, after string }

func (t text) String() string { return t.before + t.after }

// at returns the same cell with the cursor at a byte offset.
func (t text) at(offset int) text {
	cell := t.String()
	return text{cell[:offset], cell[offset:]}
}

// A motion returns the offset to which it takes the cursor. Keys move by a motion, delete by it, or kill by it.
type motion func(text) int

func cellStart(text) int { return 0 }

func cellEnd(t text) int { return len(t.before) + len(t.after) }

func lineStart(t text) int { return strings.LastIndexByte(t.before, '\n') + 1 }

func lineEnd(t text) int {
	rest, _, _ := strings.Cut(t.after, "\n")
	return len(t.before) + len(rest)
}

// characterLeft and characterRight take a letter and its accents, or the parts of an emoji, as one character.
func characterLeft(t text) int {
	start := lineStart(t)
	offset := max(start-1, 0)
	for characters := graphemes.FromString(t.before[start:]); characters.Next(); {
		offset = start + characters.Start()
	}
	return offset
}

func characterRight(t text) int {
	if characters := graphemes.FromString(t.after); characters.Next() {
		return len(t.before) + characters.End()
	}
	return len(t.before)
}

func inWord(r rune) bool    { return r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) }
func notInWord(r rune) bool { return !inWord(r) }

func wordLeft(t text) int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(t.before, notInWord), inWord))
}

func wordRight(t text) int {
	return cellEnd(t) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(t.after, notInWord), inWord))
}

func spaceLeft(t text) int {
	notSpace := func(r rune) bool { return !unicode.IsSpace(r) }
	return len(strings.TrimRightFunc(strings.TrimRightFunc(t.before, unicode.IsSpace), notSpace))
}

// orElse is the first motion, or the second where the first goes nowhere.
func orElse(first, second motion) motion {
	return func(t text) int {
		if to := first(t); to != len(t.before) {
			return to
		}
		return second(t)
	}
}

// buffer is readline's buffer, seen in bytes and told to draw nothing.
type buffer struct{ *readline.RuneBuffer }

func newBuffer() buffer {
	return buffer{readline.NewRuneBuffer(io.Discard, "", &readline.Config{FuncIsTerminal: func() bool { return false }}, 0)}
}

func (b buffer) text() text {
	runes, cursor := b.Runes(), b.Pos()
	return text{string(runes[:cursor]), string(runes[cursor:])}
}

func (b buffer) set(t text) { b.SetWithIdx(utf8.RuneCountInString(t.before), []rune(t.String())) }

func (b buffer) move(by motion) {
	t := b.text()
	b.set(t.at(by(t)))
}

// cut returns the text without what a motion passes over, and that.
func (t text) cut(by motion) (rest text, passed string) {
	cell, to := t.String(), by(t)
	from, to := min(to, len(t.before)), max(to, len(t.before))
	return text{cell[:from], cell[to:]}, cell[from:to]
}

func (b buffer) delete(by motion) {
	rest, _ := b.text().cut(by)
	b.set(rest)
}

// kill deletes text for Yank to bring back. With extend, it joins what was killed last.
func (b buffer) kill(by motion, extend bool) {
	t := b.text()
	rest, killed := t.cut(by)
	if killed == "" {
		return
	}
	// Readline remembers only what it cuts itself, so the buffer holds just the killed text while Erase cuts it.
	if rest.before == t.before {
		b.set(text{after: killed})
	} else {
		b.set(text{before: killed})
	}
	if extend {
		b.Yank()
	}
	b.Erase()
	b.set(rest)
}

// transpose swaps the characters on both sides of the cursor, or the last two of a line.
func (b buffer) transpose() {
	t := b.text()
	if lineEnd(t) == len(t.before) && lineStart(t) < len(t.before) {
		t = t.at(characterLeft(t))
	}
	if lineStart(t) < len(t.before) {
		t, left := t.cut(characterLeft)
		t, right := t.cut(characterRight)
		b.set(text{t.before + right + left, t.after})
	}
}
