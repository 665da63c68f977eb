package backstage

import (
	"context"
	"reflect"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/tasks"
)

// Of returns the backstage of an *interp.Session. Package interp sets it.
var Of func(session any) Session

// Session may be used between cells, and from the functions that it has been given.
type Session interface {
	// AddMagics adds to the table that cells, %help and Tab go by. It replaces those that it has added under their names.
	AddMagics(...Magic)
	// Watch calls ran for all Go that succeeds. It calls ended after each input, whose error becomes what that returns.
	Watch(ran func(Cell), ended func(input string, err error) error)

	// Execute is the public method, but may be called from within a cell.
	Execute(input string) error
	// Run runs an input that takes no number. Its errors start with the name.
	Run(name, input string) error
	// Replay runs a cell of another session, under its number and its setting of %lazy.
	Replay(Cell) error
	// Propose offers the next input, and reports whether there is a prompt to offer it at.
	Propose(input string) bool
	// Reset is %reset, and also forgets the traffic.
	Reset() error

	// Variable returns one that can be set, or the zero Value.
	Variable(name string) reflect.Value
	// Tasks returns what %tasks lists.
	Tasks() []tasks.Record
	// Count returns the number of the next cell.
	Count() int
	// Context ends when the running cell is interrupted.
	Context() context.Context

	// Print shows lines of text.
	Print(text string)
	// Show gives a notebook the HTML, and anything else the text.
	Show(text, html string)
	// Warn is Print for standard error.
	Warn(text string)
	// AwaitKey lets a person at a terminal read before something comes next, and reports whether they want that.
	AwaitKey(next string) bool
	// Style returns the width and the colours of the output.
	Style() display.Style
}

// Magic is a command to a session. It takes an operand only if it has a usage.
type Magic struct {
	Name, Usage, Summary string
	Run                  func(operand string) error
}

// Cell is Go that has run, and what it did with the session's names.
type Cell struct {
	Number int
	Text   string
	Lazy   bool

	Reads   []string // with those that the functions which it calls read
	Sets    []string // declared or assigned as a whole
	Changes []string // written in part, perhaps through another name
	// Types has the type of each variable of Sets that it assigns to, and does not declare.
	Types map[string]string
}
