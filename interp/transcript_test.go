package interp_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

// A transcript is cells, whose lines start with "> " and then "| ", each followed by all that it
// prints. An error starts with "! ", an empty line of output is ".", and a line that starts with "#" is a comment.
func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/cells/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			onDevices(t, usualDevices, usualMemory) // errors say how much memory is free
			want := read(t, path)
			if got := replay(want); got != want {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}

func replay(transcript string) string {
	var out, printed strings.Builder
	s := interp.NewSession(interp.Options{Stdout: &printed, Stderr: &printed})
	cell := ""
	for line := range strings.Lines(transcript) {
		switch {
		case line == "\n", line[0] == '#':
			out.WriteString(line)
		case line[0] == '>', line[0] == '|':
			out.WriteString(line)
			if cell += line[2:]; interp.Incomplete(cell) {
				continue
			}
			if err := s.Execute(cell); err != nil {
				printed.WriteString("! " + err.Error() + "\n")
			}
			out.WriteString(strings.ReplaceAll(printed.String(), "\n\n", "\n.\n"))
			printed.Reset()
			cell = ""
		}
	}
	return out.String()
}
