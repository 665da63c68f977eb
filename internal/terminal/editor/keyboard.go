package editor

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/chzyer/readline"
)

// The keys that readline does not know pass through it as code points that Unicode keeps for a program's inner use.
const (
	keyPaste rune = '\uFDD0' + iota // its text waits in keyboard.pastes
	keyEscape
	keyDelete
	keyShiftTab
	keyAltEnter
	keyOlder
	keyNewer
	keyCellStart
	keyCellEnd
	keysEnd
)

const (
	keyEnter     rune = readline.CharEnter
	keyBareEnter rune = readline.CharCtrlJ // more text follows at once, with its own indentation
	keyCtrlO     rune = 'O' - '@'
	keyUndo      rune = '_' - '@'
)

const (
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"

	maxTyped      = 256 // bytes at once; nobody types more
	maxPasteBytes = 4 << 20

	escapeGap = 100 * time.Millisecond // after which an escape is the Escape key
	burstGap  = 100 * time.Millisecond // after which a paste without brackets has ended
	pasteGap  = 5 * time.Second        // after which a paste has lost its closing bracket
)

var (
	escapeSequence = regexp.MustCompile(`^\x1b(?:\x1b?\[\[?[0-?]*[ -/]*[@-~]|\x1b?O[@-~]|[^\[O\x1b])`)
	knownSequence  = regexp.MustCompile(`^\x1b(?:(?:\[[0-9;]*|O)[A-DFH]|[bfd\x7f])$`)
	lineEnds       = strings.NewReplacer("\r\n", "\n", "\r", "\n")

	// renamed has the sequences that readline would drop or mistake.
	renamed = map[string]string{
		"\x1b[1~": "\x1b[H", "\x1b[7~": "\x1b[H", "\x1b[4~": "\x1b[F", "\x1b[8~": "\x1b[F",
		"\x1b[1;5D": "\x1bb", "\x1b[1;3D": "\x1bb", "\x1b\x1b[D": "\x1bb", "\x1bOd": "\x1bb",
		"\x1b[1;5C": "\x1bf", "\x1b[1;3C": "\x1bf", "\x1b\x1b[C": "\x1bf", "\x1bOc": "\x1bf",
		"\x1b[3;5~": "\x1bd", "\x1b[3;3~": "\x1bd", "\x1b\b": "\x1b\x7f", "\x1bOM": "\r",
		"\x1b[3~": string(keyDelete), "\x1b[Z": string(keyShiftTab),
		"\x1b\r": string(keyAltEnter), "\x1b\n": string(keyAltEnter),
		"\x1b[5~": string(keyOlder), "\x1b[6~": string(keyNewer),
		"\x1b<": string(keyCellStart), "\x1b[1;5H": string(keyCellStart),
		"\x1b>": string(keyCellEnd), "\x1b[1;5F": string(keyCellEnd),
	}
)

// input is a terminal's bytes.
type input interface {
	io.Reader
	// ready reports whether a Read would return within that time.
	ready(within time.Duration) bool
}

// keyboard is the terminal's input as readline should see it. Each Read gives one key, so readline holds nothing
// back when it pauses after Enter.
type keyboard struct {
	in      input
	pastes  chan string
	pending []byte
	err     error
	ahead   bool // what waits in the terminal was typed before the prompt showed
	literal bool // the pending line is one of several that were typed ahead, and so counts as a paste
}

func newKeyboard(in input) *keyboard { return &keyboard{in: in, pastes: make(chan string, 1)} }

// noteTypedAhead must be called while readline pauses, before a prompt shows.
func (k *keyboard) noteTypedAhead() { k.ahead = k.in.ready(0) }

func (k *keyboard) Close() error { return nil }

func (k *keyboard) Read(p []byte) (int, error) {
	for {
		if len(k.pending) == 0 {
			k.fill()
		}
		if len(k.pending) == 0 {
			return 0, k.err
		}
		if key := k.next(); key != "" {
			return copy(p, key), nil
		}
	}
}

// read adds to the pending bytes, and reports whether the input goes on.
func (k *keyboard) read(most int) bool {
	if k.err == nil {
		chunk := make([]byte, most)
		var n int
		n, k.err = io.ReadAtLeast(k.in, chunk, 1)
		k.pending = append(k.pending, chunk[:n]...)
	}
	return k.err == nil
}

func (k *keyboard) readWithin(gap time.Duration) bool { return k.in.ready(gap) && k.read(4096) }

func (k *keyboard) fill() {
	if k.ahead = k.ahead && k.in.ready(0); k.ahead {
		k.fillLine()
		return
	}
	k.literal = false
	k.read(4096)
}

// fillLine takes one line of what was typed ahead, and leaves the rest for its cell, which may read it.
func (k *keyboard) fillLine() {
	for k.in.ready(0) && k.read(1) {
		last := &k.pending[len(k.pending)-1]
		if *last == 0 {
			*last = readline.CharDelete // Linux keeps Ctrl-D in this form
		}
		if isLineEnd(*last) {
			break
		}
	}
	k.ahead = k.in.ready(0)
	k.literal = k.literal || k.ahead
}

func isLineEnd(b byte) bool { return b == '\r' || b == '\n' }

func (k *keyboard) take(n int) string {
	taken := string(k.pending[:n])
	k.pending = k.pending[n:]
	return taken
}

// next takes a key from the pending bytes. It returns "" for one that means nothing.
func (k *keyboard) next() string {
	switch first := k.pending[0]; {
	case first == readline.CharEsc:
		return k.sequence()
	case isLineEnd(first):
		k.take(len(k.pending) - len(bytes.TrimPrefix(bytes.TrimPrefix(k.pending, []byte("\r")), []byte("\n"))))
		if k.ahead || textLength(k.pending) > 0 {
			return string(keyBareEnter)
		}
		return string(keyEnter)
	case first == 0: // readline takes Ctrl-Space for the end of input
		k.take(1)
		return ""
	}
	if n := k.burst(); n > 0 {
		return k.paste(k.take(n))
	}
	for !utf8.FullRune(k.pending) && k.readWithin(escapeGap) {
	}
	r, n := utf8.DecodeRune(k.pending)
	if keyPaste <= r && r < keysEnd {
		return k.paste(k.take(n))
	}
	k.take(n)
	return string(r)
}

func (k *keyboard) sequence() string {
	for !escapeSequence.Match(k.pending) && len(k.pending) < len(pasteStart)*2 && k.readWithin(escapeGap) {
	}
	sequence := k.take(max(len(escapeSequence.Find(k.pending)), 1))
	switch {
	case sequence == "\x1b":
		return string(keyEscape)
	case sequence == pasteStart:
		return k.paste(k.bracketed())
	case renamed[sequence] != "":
		return renamed[sequence]
	case knownSequence.MatchString(sequence):
		return sequence
	}
	return ""
}

// bracketed takes the text up to the closing bracket. Of a paste past the limit it keeps only enough to show that.
func (k *keyboard) bracketed() string {
	var text []byte
	for {
		inside, rest, closed := bytes.Cut(k.pending, []byte(pasteEnd))
		if !closed {
			cut := max(0, len(inside)-len(pasteEnd)) // the end may be a part of the bracket
			inside, rest = inside[:cut], inside[cut:]
		}
		if k.pending = rest; len(text) <= 2*maxPasteBytes {
			text = append(text, inside...)
		}
		if closed {
			return string(text)
		}
		if !k.readWithin(pasteGap) {
			return string(text) + k.take(len(k.pending))
		}
	}
}

// burst returns the length of the pending text if it has come faster than anybody types, and otherwise 0.
// Its last line end is left out, and so is an Enter.
func (k *keyboard) burst() int {
	n := textLength(k.pending)
	if !k.literal {
		if n <= maxTyped && !bytes.ContainsAny(bytes.TrimRight(k.pending[:n], "\r\n"), "\r\n") {
			return 0
		}
		for n == len(k.pending) && k.readWithin(burstGap) {
			n += textLength(k.pending[n:])
		}
	}
	return len(bytes.TrimSuffix(bytes.TrimSuffix(k.pending[:n], []byte("\n")), []byte("\r")))
}

// textLength returns how many bytes come before the first key that is not text.
func textLength(input []byte) int {
	for i, b := range input {
		if b < utf8.RuneSelf && unicode.IsControl(rune(b)) && b != '\t' && !isLineEnd(b) {
			return i
		}
	}
	return len(input)
}

func (k *keyboard) paste(text string) string {
	k.pastes <- lineEnds.Replace(text)
	return string(keyPaste)
}
