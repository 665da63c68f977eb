package jupyter

import (
	"bytes"
	"crypto/rand"
	"os"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	// streamPause lets text gather in the pipe, so that a loop's lines share messages, and a quick cell's streams
	// appear in the order of their flushes. It also slows a cell that prints without end to what a pipe holds in that time.
	streamPause = 20 * time.Millisecond
	// readBytes is no less than a pipe holds, so no read ends inside a mark.
	readBytes = 1 << 20
)

// A stream is a cell's standard output or error. It is a pipe, so that os.Stdout and commands write straight to it.
type stream struct {
	file   *os.File
	mark   []byte // which flush sends through the pipe
	mu     sync.Mutex
	hurry  chan struct{}
	passed chan struct{}
}

// newStream returns a stream that hands on whole characters, until its file is closed.
func newStream(take func(text string)) (*stream, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s := &stream{file: w, mark: []byte(rand.Text()), hurry: make(chan struct{}, 1), passed: make(chan struct{})}
	go s.pump(r, take)
	return s, nil
}

func (s *stream) pump(r *os.File, take func(string)) {
	defer r.Close()
	for buffer, held := make([]byte, readBytes), 0; ; {
		n, err := r.Read(buffer[held:])
		if err != nil {
			return
		}
		before, after, marked := bytes.Cut(buffer[:held+n], s.mark)
		if !marked {
			select {
			case <-s.hurry:
			case <-time.After(streamPause):
			}
		}
		text := append(before, after...)
		whole := wholeCharacters(text)
		if whole > 0 {
			take(string(text[:whole]))
		}
		if held = copy(buffer, text[whole:]); marked {
			drain(s.hurry)
			s.passed <- struct{}{}
		}
	}
}

// wholeCharacters returns the length of a text without the first bytes of a character at its end.
func wholeCharacters(text []byte) int {
	for end := max(len(text)-utf8.UTFMax+1, 0); end < len(text); end++ {
		if !utf8.FullRune(text[end:]) {
			return end
		}
	}
	return len(text)
}

// flush returns when all that was written so far has been handed on.
func (s *stream) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	offer(s.hurry, struct{}{})
	if _, err := s.file.Write(s.mark); err == nil { // a cell may have closed the file
		<-s.passed
	}
}
