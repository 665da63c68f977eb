package editor

import (
	"strings"
	"testing"

	"github.com/chzyer/readline"
)

// keyNames has a character for each key, to write series of keys as strings.
var keyNames = map[rune]rune{
	'←': readline.CharBackward, '→': readline.CharForward, '↑': readline.CharPrev, '↓': readline.CharNext,
	'⇤': readline.CharLineStart, '⇥': readline.CharLineEnd, '«': readline.MetaBackward, '»': readline.MetaForward,
	'⌫': readline.CharBackspace, '⌦': keyDelete, '⏎': keyEnter, '↵': keyAltEnter, '⎋': keyEscape, '↹': keyShiftTab,
	'⇞': keyOlder, '⇟': keyNewer, '⇱': keyCellStart, '⇲': keyCellEnd, '↶': keyUndo,
	'Ⓖ': readline.CharBell, 'Ⓚ': readline.CharKill, 'Ⓡ': readline.CharBckSearch, 'Ⓢ': readline.CharFwdSearch,
	'Ⓣ': readline.CharTranspose, 'Ⓤ': readline.CharCtrlU, 'Ⓦ': readline.CharCtrlW, 'Ⓨ': readline.CharCtrlY,
	'ⓓ': readline.MetaDelete, 'ⓗ': readline.MetaBackspace,
}

var (
	testHistory = []string{"x := 1", "if a {\n\tNeedle()\n}", "x++", "x++", "needle"}

	testLanguage = Language{
		Incomplete: func(cell string) bool { n := nestingAfter(cell); return n.verbatim || len(n.brackets) > 0 },
		Inspect:    func(cell string, cursor int) string { return cell[:cursor] },
		Complete: func(cell string, cursor int) (start int, candidates []string) {
			start = len(strings.TrimRightFunc(cell[:cursor], inWord))
			for _, word := range []string{"shape", "shard", "size", "éa", "èa"} {
				if strings.HasPrefix(word, cell[start:cursor]) {
					candidates = append(candidates, word)
				}
			}
			return start, candidates
		},
	}
)

func draftOf(cell string) *draft {
	d := newDraft(newBuffer(), testLanguage, testHistory, "")
	before, after, _ := strings.Cut(cell, "‸")
	d.set(text{before, after})
	return d
}

func keyNamed(name rune) rune {
	if key, ok := keyNames[name]; ok {
		return key
	}
	return name
}

func TestKeys(t *testing.T) {
	for rule, cases := range map[string][][3]string{
		"characters are whole": {
			{"ae\u0301‸", "←", "a‸e\u0301"}, {"‸e\u0301a", "→", "e\u0301‸a"}, {"a👩‍💻‸", "⌫", "a‸"}, {"‸🇫🇷a", "⌦", "‸a"},
			{"e\u0301世‸", "Ⓣ", "世e\u0301‸"}, {"a‸bc", "Ⓣ", "ba‸c"}, {"a\nb‸", "Ⓣ", "a\nb‸"}, {"‸", "⌫⌦←→Ⓣ", "‸"},
		},
		"lines": {
			{"a\nb‸c\nd", "⇤", "a\n‸bc\nd"}, {"a\nb‸c\nd", "⇥", "a\nbc‸\nd"}, {"a\n‸b", "⌫", "a‸b"}, {"a\n‸b", "←", "a‸\nb"},
			{"世界x\n\nabcd‸e", "↑↑", "世界‸x\n\nabcde"}, {"abcd‸\n\tx", "↓", "abcd\n\t‸x"}, {"a\nb‸\nc", "⇱1⇲2", "1a\nb\nc2‸"},
		},
		"words": {
			{"f(größe_1)‸", "«", "f(‸größe_1)"}, {"‸a.größe b", "»»", "a.größe‸ b"},
			{"a.b c.d‸ e", "ⓗ", "a.b c.‸ e"}, {"a.b c.d‸ e", "Ⓦ", "a.b ‸ e"}, {"a‸ b", "Ⓦ", "‸ b"}, {"a‸ b c", "ⓓ", "a‸ c"},
		},
		"killing, yanking and undoing": {
			{"a\nb‸c\nd", "Ⓤ", "a\n‸c\nd"}, {"a‸b\nc\nd", "ⓀⓀⓀ⇲Ⓨ", "a\ndb\nc‸"}, {"a b c‸", "ⓌⓌⓎⓎ", "a b cb c‸"},
			{"ab‸", "Ⓤc⌫Ⓨ", "ab‸"}, {"‸", "one two↶", "one ‸"}, {"ab‸c", "ⓊⓀ↶↶↶", "ab‸c"},
		},
		"indentation": {
			{"‸", "for {⏎if a {⏎b⏎} else {⏎⏎}⏎}", "for {\n\tif a {\n\t\tb\n\t} else {\n\n\t}\n}‸"},
			{"‸", "switch {⏎case a:⏎b⏎default:⏎c", "switch {\ncase a:\n\tb\ndefault:\n\tc‸"},
			{"‸", "func f(a,⏎b int) {⏎g(func() {⏎})⏎", "func f(a,\n\tb int) {\n\tg(func() {\n\t})\n\t‸"},
			{"‸", "f(\"{\", // {⏎", "f(\"{\", // {\n\t‸"}, {"‸", "f(`a ⏎ }⏎`,⏎", "f(`a \n }\n`,\n\t‸"},
			{"if a {‸}", "↵", "if a {\n‸}"}, {"  if a {‸", "⏎", "  if a {\n  \t‸"}, {"a‸", "↵\t\t↹", "a\n\t‸"},
		},
		"history": {
			{"‸", "↑↑↑", "if a {\n\tNeedle()\n}‸"}, {"‸", "↑↑↑↑↑↑", "x := 1‸"}, {"‸", "⇞⇞⇞⇞⇞⇟", "if a {\n\tNeedle()\n}‸"},
			{"x‸", "↑↑", "x := 1‸"}, {"x‸", "↑↑↓↓↓", "x‸"}, {"new‸", "↑", "needle‸"}, {"‸", "↑s↑↓", "needles‸"},
		},
		"search": {
			{"‸", "Ⓡneed", "‸needle"}, {"‸", "ⓇneedⓇⓇ", "if a {\n\t‸Needle()\n}"}, {"‸", "ⓇN", "if a {\n\t‸Needle()\n}"},
			{"‸", "ⓇxⓇ", "‸x := 1"}, {"‸", "ⓇxⓇⓈ", "‸x++"}, {"‸", "Ⓡx :⌫⌫", "‸x++"}, {"a‸b", "ⓇxⒼ", "a‸b"},
			{"‸", "Ⓡ:=⏎y", "x y‸:= 1"}, {"‸", "Ⓡ:=⇥0", "x := 10‸"}, {"mine‸", "Ⓡneed⎋↓", "mine‸"},
		},
		"completion": {
			{"a.sh‸()", "\t", "a.sha‸()"}, {"si‸", "\t", "size‸"}, {"no‸", "\t", "no‸"}, {"sh‸", "\t\t\t\t", "shape‸"},
			{"sh‸", "\t↹", "shard‸"}, {"sh‸", "\t\t⎋", "sha‸"}, {"sh‸", "\t↓⏎(", "shape(‸"},
		},
	} {
		for _, c := range cases {
			d := draftOf(c[0])
			for _, name := range c[1] {
				if result := d.press(keyNamed(name), ""); result != goOn {
					t.Errorf("%s: %q after %q: %c ends the cell", rule, c[0], c[1], name)
				}
			}
			if got := d.text().before + "‸" + d.text().after; got != c[2] {
				t.Errorf("%s: %q after %q is %q, want %q", rule, c[0], c[1], got, c[2])
			}
		}
	}
}

func TestACommonPrefixHasWholeCharacters(t *testing.T) {
	if got := commonPrefix([]string{"aé", "aè"}); got != "a" {
		t.Errorf("got %q", got)
	}
}

func TestAPastePastTheLimitIsRefusedAndTheCellKept(t *testing.T) {
	d := draftOf("a‸")
	d.press(keyPaste, strings.Repeat("x", maxPasteBytes+1))
	if d.text().String() != "a" || !strings.Contains(d.note, "4 MiB") {
		t.Errorf("%d runes, and the note %q", d.Len(), d.note)
	}
}
