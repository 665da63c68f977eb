package terminal

import (
	"os"
	"time"
)

// cellInput is the terminal as cells read it. A goroutine that outlives its cell, or a read that Ctrl-C has
// abandoned, must not take keys from the prompt; so where it can be, this is a file of its own, whose reads fail
// between cells.
type cellInput struct{ *os.File }

func openCellInput(terminal *os.File) cellInput {
	if file, err := reopen(terminal); err == nil {
		return cellInput{file}
	}
	return cellInput{terminal}
}

// A file that has no deadlines, or that a cell has closed, is left as it is.
func (in cellInput) allow() { _ = in.SetReadDeadline(time.Time{}) }
func (in cellInput) deny()  { _ = in.SetReadDeadline(time.Unix(1, 0)) }
