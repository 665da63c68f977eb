package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// escapes says whether a backslash quotes what follows it, and does not separate folders.
const escapes = filepath.Separator != '\\'

// special are the characters that Escape keeps from a shell.
const special = " \t'\"\\$&;|<>()*?[]#`!{}"

// Word is one word of a line.
type Word struct {
	Text  string // without its quotes
	Start int    // offset in the line
	End   int
	Open  byte // the quote that the line ends in, or 0
}

// Scan cuts a line into words.
func Scan(line string) []Word {
	var words []Word
	for at := 0; at < len(line); at++ {
		if !isSpace(line[at]) {
			word := scanWord(line, at)
			words, at = append(words, word), word.End
		}
	}
	return words
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

func scanWord(line string, start int) Word {
	word := Word{Start: start}
	var text strings.Builder
	at := start
	for ; at < len(line) && (word.Open != 0 || !isSpace(line[at])); at++ {
		switch c := line[at]; {
		case c == word.Open && c != 0:
			word.Open = 0
		case word.Open == 0 && (c == '"' || c == '\''):
			word.Open = c
		case c == '\\' && escapes && at+1 < len(line) && (word.Open == 0 || word.Open == '"' && strings.IndexByte("\"\\$`", line[at+1]) >= 0):
			at++
			text.WriteByte(line[at])
		default:
			text.WriteByte(c)
		}
	}
	word.Text, word.End = text.String(), at
	return word
}

// Split returns the words of a line, with ~ at the start of one replaced by the home folder.
func Split(line string) ([]string, error) {
	var texts []string
	for _, word := range Scan(line) {
		if word.Open != 0 {
			return nil, fmt.Errorf("the quote in %s is not closed", line[word.Start:])
		}
		texts = append(texts, Home(word.Text))
	}
	return texts, nil
}

// File returns the one file that a line names. Its name needs no quotes, whatever it holds.
func File(line string) string {
	if words, err := Split(line); err == nil && len(words) == 1 {
		return words[0]
	}
	return Home(strings.TrimSpace(line))
}

// Home replaces ~ at the start of a path by the home folder.
func Home(path string) string {
	rest, ok := strings.CutPrefix(path, "~")
	if !ok || rest != "" && !os.IsPathSeparator(rest[0]) {
		return path
	}
	if home, err := os.UserHomeDir(); err == nil {
		return home + rest
	}
	return path
}

// Escape returns a path as one word, which more can be typed after.
func Escape(path string) string {
	if !escapes && strings.ContainsAny(path, " '") {
		return `"` + path + `"`
	}
	var word strings.Builder
	for _, c := range []byte(path) {
		if escapes && strings.IndexByte(special, c) >= 0 {
			word.WriteByte('\\')
		}
		word.WriteByte(c)
	}
	return word.String()
}
