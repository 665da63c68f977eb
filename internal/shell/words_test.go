package shell

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSplitKnowsQuotesAndTheHomeFolder(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	t.Setenv("USERPROFILE", "/home/me")
	for line, want := range map[string][]string{
		` a  "b c" 'd "e'f `: {"a", "b c", `d "ef`},
		`"" $HOME *`:         {"", "$HOME", "*"},
		`~ ~/a ~b a~`:        {"/home/me", "/home/me/a", "~b", "a~"},
	} {
		if got, err := Split(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}

func TestAnEscapedPathIsOneWord(t *testing.T) {
	if !escapes {
		t.Skip("a path on Windows cannot hold every character")
	}
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.StringMatching(`[ -~é\t]+`).Draw(t, "path")
		if words := Scan(Escape(path)); len(words) != 1 || words[0].Text != path || words[0].Open != 0 {
			t.Errorf("got %v", words)
		}
	})
}
