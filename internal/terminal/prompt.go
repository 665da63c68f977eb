package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/xrepl-go/xrepl/interp"
)

// patience is how long an interrupted cell may run on before the prompt offers to quit.
const patience = 2 * time.Second

// Prompt reads cells from a person and runs them, until Ctrl-D or a cell that exits.
func (c Console) Prompt() error {
	session := c.newSession(c.In, c.width)
	edit, err := newEditor(c)
	if err != nil {
		return err
	}
	defer edit.close()
	past, earlier, err := openHistory()
	c.warn(err)
	for _, cell := range earlier {
		edit.remember(cell)
	}

	// Between cells too, Ctrl-C must not end the process.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	for {
		fmt.Fprintln(edit.screen)
		cell, err := readCell(edit.linesOf(session.Count()))
		switch {
		case errors.Is(err, errCleared):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		edit.remember(cell)
		c.warn(past.add(cell, time.Now()))
		if err := c.execute(session, cell, interrupts); asksToExit(err) {
			return err
		} else if err != nil {
			c.Report(err)
		}
	}
}

// execute runs a cell that Ctrl-C interrupts. Quitting loses every array, so it is offered only when that fails.
func (c Console) execute(session *interp.Session, cell string, interrupts <-chan os.Signal) error {
	if len(interrupts) > 0 {
		<-interrupts
	}
	done := make(chan error, 1)
	go func() { done <- session.Execute(cell) }()
	var overdue <-chan time.Time
	for offered := false; ; {
		select {
		case err := <-done:
			return err
		case <-overdue:
			fmt.Fprintln(c.Err, "The cell has not stopped yet. Ctrl-C again quits xrepl.")
			offered = true
		case <-interrupts:
			fmt.Fprintln(c.Err) // the terminal has echoed ^C
			if offered {
				return &interp.ExitError{Code: StatusInterrupted}
			}
			session.Interrupt()
			overdue = time.After(patience)
		}
	}
}
