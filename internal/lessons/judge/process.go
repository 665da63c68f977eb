package judge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"time"

	"github.com/xrepl-go/xrepl/internal/backstage"
	"github.com/xrepl-go/xrepl/interp"
)

// Argument is the one with which Ask starts this program again, which must then call Serve.
const Argument = "--judge-an-answer"

// Patience is how long an answer may take.
const Patience = time.Minute

// Case is an exercise, and the ways in which a student's cells can be taken as an answer to it.
type Case struct {
	Machine
	Exercise
	Answers [][]backstage.Cell
}

// Exercise is what the judge must know of one. Its code is in cells.
type Exercise struct {
	Given, Solution, Checks []string
	Names                   []string // that are judged
	Ignored                 []string // of Criteria
}

// Criteria are what is judged unless an exercise ignores it.
var Criteria = []string{"values", "placement", "traffic", "races"}

// Verdict is on the answer that got furthest, or the first of those.
type Verdict struct {
	Answer int    // its index
	Fault  string // empty if it is right
	Broken string // why there is no verdict: the fault of the lesson or the machine, not of the answer
}

// Ask judges a case. When ctx ends, it returns interp.ErrInterrupted.
func Ask(ctx context.Context, c Case) (v Verdict, err error) {
	program, err := os.Executable()
	if err != nil {
		return v, err
	}
	folder, err := os.MkdirTemp("", "xrepl-judge-")
	if err != nil {
		return v, err
	}
	defer os.RemoveAll(folder)
	limited, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	var out, complaints bytes.Buffer
	cmd := exec.CommandContext(limited, program, Argument)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = folder, &out, &complaints, time.Second
	in, err := cmd.StdinPipe()
	if err != nil {
		return v, err
	}
	if err := cmd.Start(); err != nil {
		return v, err
	}
	switch err := errors.Join(json.NewEncoder(in).Encode(c), cmd.Wait()); {
	case ctx.Err() != nil:
		return v, interp.ErrInterrupted
	case limited.Err() != nil:
		return Verdict{Fault: "it was still running after a minute. Does a loop end only for some inputs?"}, nil
	case err != nil:
		cause, _, _ := strings.Cut(complaints.String(), "\n")
		return v, fmt.Errorf("the judge has failed (%w) %s", err, cause)
	}
	if err = json.Unmarshal(out.Bytes(), &v); v.Broken != "" {
		err = errors.New(v.Broken)
	}
	return v, err
}

// Serve is the other end of Ask. It returns the exit status.
func Serve() int {
	signal.Ignore(os.Interrupt) // a terminal sends it to both processes, and Ask acts on it
	var c Case
	if err := json.NewDecoder(os.Stdin).Decode(&c); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	go func() { // the input ends only if the asking process has died
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	verdict, err := decide(c)
	if err != nil {
		verdict.Broken = err.Error()
	}
	if json.NewEncoder(os.Stdout).Encode(verdict) != nil {
		return 1
	}
	return 0
}
