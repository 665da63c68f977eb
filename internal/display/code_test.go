package display

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTokensOfUnfinishedCellsNotationAndMagics(t *testing.T) {
	letters := map[TokenKind]string{Keyword: "k", Predeclared: "p", Number: "n", Quoted: "q", Comment: "c", Magic: "m", Opening: "(", Closing: ")"}
	for cell, want := range map[string]string{
		`a[::2, None] ** 1e3 @ b`: ` (  n  pppp)    nnn    `,
		`if x.len > len("a{`:      `kk         ppp(qqq`,
		` %time f('x') // 1 % 2`:  ` mmmmm  (qqq) cccccccc`,
		"?a % 2 /* open\r\n":      "m    n ccccccccc",
		"`a\r\n}` + 1":            "qqqqqq   n",
	} {
		got := []byte(strings.Repeat(" ", len(cell)))
		for _, token := range Tokens(cell) {
			copy(got[token.Start:], strings.Repeat(letters[token.Kind], token.End-token.Start))
		}
		if string(got) != want {
			t.Errorf("%q:\ngot  %q\nwant %q", cell, got, want)
		}
	}
}

func TestColoringChangesNoText(t *testing.T) {
	parts := strings.Split("if|len|1|0x|1e|.|\"|'|`|\\|/*|*/|//|//line a:1|\n|\r| |(|}|%|@|世|\xff|\x00|\uFEFF|“", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var cell string
		for range random.IntN(12) {
			cell += parts[random.IntN(len(parts))]
		}
		if got := escapes.ReplaceAllString(Style{Color: true}.Code(cell), ""); got != cell {
			t.Fatalf("%q became %q", cell, got)
		}
	}
}
