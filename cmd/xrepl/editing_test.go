//go:build unix

package main

import (
	"fmt"
	"hash/crc32"
	"strings"
	"testing"
)

func TestAnEarlierLineCanBeMended(t *testing.T) {
	u := atPrompt(t)
	u.types("for i := range 2 {\r", "   ...:     ‸")
	u.types("fmt.Print(i)\r", "   ...:     fmt.Print(i)", "   ...:     ‸")
	u.types("}"+up+up+tmuxEnd+left+left+backspace+"4",
		"In [1]: for i := range 4‸ {",
		"   ...:     fmt.Print(i)",
		"   ...: }")
	u.types(down + tmuxEnd + altEnter + "fmt.Println()")
	u.runs("", 2,
		"In [1]: for i := range 4 {",
		"   ...:     fmt.Print(i)",
		"   ...:     fmt.Println()",
		"   ...: }",
		"0", "1", "2", "3")
	u.types("1"+ctrlL, "In [2]: 1‸")
	u.types(backspace, "In [2]: ‸")
	u.leaves()
}

func TestWideAndCombiningCharactersWrap(t *testing.T) {
	u := atPrompt(t)
	const accented = "e\u0301"
	u.types(`"`+strings.Repeat("世", 36)+accented+`界"`+left+left+left,
		`In [1]: "`+strings.Repeat("世", 35),
		`        世‸`+accented+`界"`)
	u.types(deleteKey+tmuxHome+right+"x",
		`In [1]: "x‸`+strings.Repeat("世", 34),
		`        世世界"`)
	u.runs("", 2, "Out[1]: x"+strings.Repeat("世", 35), "世界")
	u.leaves()
}

func TestResizingRedrawsTheCellAndTablesFollow(t *testing.T) {
	u := atPrompt(t)
	u.runs("a := xp.Arange(400)", 2)
	u.finds("[0 1 2 3 ... 96 97 98 99]")
	u.runs("7", 3, "Out[2]: 7")
	digits := strings.Repeat("1234567890", 6)
	u.types("// "+digits+altEnter+"a", "In [3]: // "+digits, "   ...: a‸")
	u.resize(42, 24)
	u.sees("Out[2]: 7", "", "In [3]: // "+digits[:30], "        "+digits[30:], "   ...: a‸")
	u.resize(72, 24)
	u.sees("Out[2]: 7", "", "In [3]: // "+digits, "   ...: a‸")
	u.runs("", 4)
	u.finds("[0 1 2 ... 97 98 99]")
	u.leaves()
}

// checksumOf returns a cell that shows the checksum of a text, and the value that it must show.
func checksumOf(text string) (cell, want string) {
	return "crc32.ChecksumIEEE([]byte(`" + text + "`))", fmt.Sprint(crc32.ChecksumIEEE([]byte(text)))
}

func linesWithTabs(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "\n\t\tline\t%d {  ", i+2)
	}
	return text.String()
}

func TestALongPasteArrivesUnchangedAndRunsOnEnter(t *testing.T) {
	u := atPrompt(t)
	cell, want := checksumOf(linesWithTabs(499))
	for i, lineEnd := range []string{"\r", "\r\n", "\n"} {
		if !u.screen.BracketsPastes {
			t.Fatal("the prompt has not asked for bracketed paste")
		}
		u.types(pasted(strings.ReplaceAll(cell, "\n", lineEnd)), "   ...:         line    500 {  `))‸", "lines 478-500 of 500")
		u.types(strings.Repeat(up, 30), "   ...:         line    492 {", "lines 470-492 of 500")
		u.runs("", i+2, fmt.Sprintf("Out[%d]: %s", i+1, want))
	}
	if got := strings.Count(u.screen.String(), "line    480 {"); got != 3 {
		t.Errorf("three cells have left a line on the screen %d times", got)
	}
	u.leaves()
}

func TestAPasteWithoutBracketsComesOutRight(t *testing.T) {
	u := atPrompt(t)
	cell, want := checksumOf(linesWithTabs(20))
	u.runs(strings.ReplaceAll("func f() uint32 {\n\treturn g()\n}\n\nfunc g() uint32 {\n\treturn "+cell+"\n}", "\n", "\r"), 2)
	u.finds("In [1]: func f() uint32 {\n   ...:     return g()\n   ...: }\n")
	u.runs("f()", 3, "Out[2]: "+want)
	u.leaves()
}

func TestControlCharactersInAPasteAreShownAndKept(t *testing.T) {
	u := atPrompt(t)
	const shown = "len(`^[[2J^C^G<U+009B><U+202E>`)"
	u.types(pasted("len(`\x1b[2J\x03\a\u009b\u202e`)"), "In [1]: "+shown+"‸")
	u.runs("", 2, "Out[1]: 11")
	u.runs(up, 3, "In [2]: "+shown, "Out[2]: 11")
	u.leaves()
}

func TestTabIndentsCompletesAndLists(t *testing.T) {
	u := atPrompt(t)
	u.runs("zebraOne, zebraTwo := 1, 2", 2)
	u.types("\tzeb\t", "In [2]:     zebra‸", "zebraOne  zebraTwo")
	u.types("\t\t", "In [2]:     zebraTwo‸", "zebraOne  zebraTwo")
	u.types(" + xp.Ones(3).Sha\t", "In [2]:     zebraTwo + xp.Ones(3).Shape‸")
	u.runs("()[0]", 3, "Out[2]: 5")
	u.types("xp.\t")
	u.finds("type more, or Tab goes on")
	u.types("Arange(" + shiftTab)
	u.finds("func Arange(")
	u.types(ctrlC, "In [3]: xp.Arange(^C", "", "In [3]: ‸")
	u.leaves()
}
