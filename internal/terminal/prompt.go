package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"time"

	"github.com/xrepl-go/xrepl/internal/terminal/editor"
	"github.com/xrepl-go/xrepl/interp"
)

// patience is how long an interrupted cell may run on before the prompt offers to quit.
const patience = 2 * time.Second

// cellSource is where a person types: the editor, or a terminal that can show none.
type cellSource interface {
	Read(prompt, initial string) (cell string, err error)
	ReadLine(prompt string) (line string, err error)
	Remember(cells ...string)
	RestoreModes()
}

// prompt is a session with a person.
type prompt struct {
	Console
	session    *interp.Session
	screen     *os.File // where cells are typed, also when the results go to a file
	source     cellSource
	cellInput  cellInput
	proposed   string
	interrupts chan os.Signal
	lent       atomic.Bool   // another program has the terminal, and Ctrl-C is meant for it
	asking     atomic.Bool   // the debugger is waiting for a command
	heeded     chan struct{} // the debugger asks for a command, so any Ctrl-C has had its effect
}

// Prompt reads cells from a person and runs them, until Ctrl-D or a cell that exits.
func (c Console) Prompt() error {
	p := &prompt{Console: c, screen: c.Out, cellInput: openCellInput(c.In), interrupts: make(chan os.Signal, 1), heeded: make(chan struct{})}
	if !isTerminal(c.Out) {
		p.screen = c.Err
	}
	options := c.options(p.cellInput.File, c.width)
	options.Propose, options.Interactive, options.ReadLine = func(cell string) { p.proposed = cell }, p.lend, p.readLine
	p.session = interp.NewSession(options)
	var err error
	if p.source, err = p.openSource(); err != nil {
		return err
	}
	defer p.source.RestoreModes()

	// Between cells too, Ctrl-C must not end the process.
	signal.Notify(p.interrupts, os.Interrupt)
	defer signal.Stop(p.interrupts)
	if err := p.await(func() error { return c.prepare(p.session) }); err != nil {
		return err
	}
	return p.loop()
}

func (p *prompt) openSource() (cellSource, error) {
	if !isTerminal(p.screen) || os.Getenv("TERM") == "dumb" {
		return newTeletype(p.In, p.screen), nil
	}
	return editor.New(p.In, p.screen, p.styleOf(p.screen).Color, editor.Language{
		Incomplete: interp.Incomplete,
		Inspect:    p.session.Inspect,
		Complete: func(cell string, cursor int) (int, []string) {
			found := p.session.Complete(cell, cursor)
			return found.Start, found.Candidates
		},
	})
}

func (p *prompt) loop() error {
	past, earlier, err := openHistory()
	p.warn(err)
	p.source.Remember(earlier...)
	for {
		fmt.Fprintln(p.screen)
		cell, err := p.source.Read(promptText(p.session.Count()), strings.TrimRight(p.proposed, "\r\n"))
		p.proposed = ""
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case strings.TrimSpace(cell) == "":
			continue
		}
		p.source.Remember(cell)
		p.warn(past.add(cell, time.Now()))
		if err := p.await(func() error { return p.session.Execute(cell) }); asksToExit(err) {
			return err
		} else if err != nil {
			p.Report(err)
		}
	}
}

func promptText(number int) string { return fmt.Sprintf("In [%d]:", number) }

// await runs a cell, which Ctrl-C interrupts. Quitting loses every array, so it is offered only when that fails.
func (p *prompt) await(cell func() error) error {
	if len(p.interrupts) > 0 {
		<-p.interrupts
	}
	p.cellInput.allow()
	defer p.cellInput.deny()
	done := make(chan error, 1)
	go func() { done <- cell() }()
	var overdue <-chan time.Time
	for offered, echoed := false, false; ; {
		select {
		case err := <-done:
			if echoed && err != nil {
				fmt.Fprintln(p.Err)
			}
			return err
		case <-p.heeded:
			overdue, offered = nil, false
		case <-overdue:
			fmt.Fprintln(p.Err, "The cell has not stopped yet. Ctrl-C again quits xrepl.")
			offered = true
		case <-p.interrupts:
			if echoed = p.lent.Load(); echoed {
				continue
			}
			fmt.Fprintln(p.Err) // the terminal has echoed ^C
			if offered {
				return &interp.ExitError{Code: StatusInterrupted}
			}
			if p.asking.Load() { // only a terminal without the editor sends a signal then, and it drops the line
				continue
			}
			p.session.Interrupt()
			p.cellInput.deny()
			overdue = time.After(patience)
		}
	}
}

// readLine gets a command for the debugger, while await waits for its cell.
func (p *prompt) readLine(prompt string) (string, error) {
	p.asking.Store(true)
	defer p.asking.Store(false)
	p.heeded <- struct{}{}
	p.cellInput.deny()
	defer p.cellInput.allow()
	return p.source.ReadLine(strings.TrimSpace(prompt))
}

// lend gives the terminal to another program.
func (p *prompt) lend(run func(stdin, stdout, stderr *os.File) error) error {
	p.lent.Store(true)
	defer p.lent.Store(false)
	defer p.source.RestoreModes()
	return run(p.In, p.Out, p.Err)
}
