package editor

import (
	"io"
	"strings"
	"testing"
	"time"
)

// arrivals is input that comes in parts. An empty part is a long silence.
type arrivals []string

func (a *arrivals) ready(time.Duration) bool { return len(*a) > 0 && (*a)[0] != "" }

func (a *arrivals) Read(p []byte) (int, error) {
	if len(*a) == 0 {
		return 0, io.EOF
	}
	n := copy(p, (*a)[0])
	if (*a)[0] = (*a)[0][n:]; (*a)[0] == "" {
		*a = (*a)[1:]
	}
	return n, nil
}

// decoded returns what readline would read, with each paste between angle brackets.
func decoded(ahead bool, parts ...string) string {
	k := newKeyboard((*arrivals)(&parts))
	if ahead {
		k.noteTypedAhead()
	}
	var out strings.Builder
	for p := make([]byte, 64); ; {
		n, err := k.Read(p)
		switch {
		case err != nil:
			return out.String()
		case string(p[:n]) == string(keyPaste):
			out.WriteString("<" + <-k.pastes + ">")
		default:
			out.Write(p[:n])
		}
	}
}

func TestKeysAndPastesAreToldApart(t *testing.T) {
	long := strings.Repeat("x", maxTyped+1)
	for want, parts := range map[string][]string{
		"a\tb\r":                 {"a\tb\r\n"},
		"<a\n\tb\nc>\r":          {"a\r\tb\r", "\nc\r"},
		"<a\nb>\x1b[A":           {"a\nb\x1b[A"},
		"<" + long + ">\r":       {long + "\r"},
		"\nb":                    {"\rb"},
		"\x1b[H\x1b[F\x1bOA":     {"\x1b[1~\x1b[4~\x1bOA"},
		"known":                  {"k\x1b[15~n\x1bOPo\x00w\x1b[[A\x1bxn\x1b[201~"},
		string(keyEscape) + "b":  {"\x1b", "", "b"},
		"<lost>\r":               {pasteStart + "lost", "", "\r"},
		"<" + "\uFDD0" + ">\x03": {"\uFDD0\x03"},
	} {
		if got := decoded(false, parts...); got != want {
			t.Errorf("%q gives %q, want %q", parts, got, want)
		}
	}
}

func TestWhereTheInputIsCutDoesNotMatter(t *testing.T) {
	const input = "é\x1b[3~" + pasteStart + "a\r\n\t\x1b[201世\r" + pasteEnd + "\x1b\r"
	want := "é" + string(keyDelete) + "<a\n\t\x1b[201世\n>" + string(keyAltEnter)
	for i := 1; i < len(input); i++ {
		for j := i + 1; j < len(input); j++ {
			if got := decoded(false, input[:i], input[i:j], input[j:]); got != want {
				t.Fatalf("cut at %d and %d: got %q", i, j, got)
			}
		}
	}
}

func TestLinesTypedAheadComeOneByOneAndUnchanged(t *testing.T) {
	for input, want := range map[string]string{"a {\n\tb\tc\n\n}\n": "<a {>\n<\tb\tc>\n\n<}>\r", "a\t": "a\t", "\x00": "\x04"} {
		if got := decoded(true, input); got != want {
			t.Errorf("%q gives %q, want %q", input, got, want)
		}
	}
}
