package interp

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
)

// awaitKey reports whether the reader wants to go on. It waits only for a person at the prompt.
func (s *Session) awaitKey(next string) (goOn bool) {
	if s.options.Interactive == nil || s.script || s.cancelled.Err() != nil {
		return s.cancelled.Err() == nil
	}
	s.library.Flush()
	goOn = true
	_ = s.options.Interactive(func(stdin, stdout, _ *os.File) error { // without keys, nothing waits
		if !term.IsTerminal(int(stdout.Fd())) {
			return nil
		}
		modes, err := term.MakeRaw(int(stdin.Fd()))
		if err != nil {
			return err
		}
		question := "any key: " + next + "; q: leave"
		fmt.Fprint(stdout, s.style().Faint(question))
		goOn = !leaves(stdin)
		fmt.Fprint(stdout, "\r", strings.Repeat(" ", len(question)), "\r")
		return term.Restore(int(stdin.Fd()), modes)
	})
	return goOn
}

// leaves reads one key from a raw terminal.
func leaves(keys io.Reader) bool {
	const escape, ctrlC, ctrlD = 0x1b, 3, 4
	key := make([]byte, 16)
	_, err := keys.Read(key[:1])
	if err == nil && (key[0] == escape || key[0] >= utf8.RuneSelf) { // it has more bytes, which are no further keys
		_, err = keys.Read(key)
	}
	return err != nil || slices.Contains([]byte{'q', 'Q', ctrlC, ctrlD}, key[0])
}
