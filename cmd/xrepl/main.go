package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/lessons/judge"
	"github.com/xrepl-go/xrepl/internal/terminal"
	"github.com/xrepl-go/xrepl/interp"
)

// The exit statuses, beside 0 and terminal.StatusInterrupted.
const (
	statusError = 1
	statusUsage = 2
)

// Go collects whenever its heap has doubled, from 4 MiB on. A session's own heap is so small that it would
// do so once while starting, and then every few thousand operations. So this much is added, which is never
// touched and takes no memory.
const ballastBytes = 8 << 20

func main() {
	ballast := make([]byte, ballastBytes)
	status := run(os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

func run(args []string) (status int) {
	if slices.Equal(args, []string{judge.Argument}) {
		return judge.Serve()
	}
	in, err := parseArguments(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "xrepl: %v\nRun \"xrepl help\" for the commands and flags.\n", err)
		return statusUsage
	}
	_ = engine.SetTopology(in.topology) // no device is open yet, so it has room for all
	console := terminal.Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Color: in.color, Check: in.check}
	do := commands[in.command]
	if in.launcher.words != nil {
		do = withJob(do)
	}
	err = do(console, in)
	if _, exits := errors.AsType[*interp.ExitError](err); err != nil && !exits {
		console.Report(err)
	}
	return statusOf(err)
}

func statusOf(err error) int {
	switch exit, exits := errors.AsType[*interp.ExitError](err); {
	case err == nil:
		return 0
	case exits:
		return exit.Code
	case errors.Is(err, interp.ErrInterrupted):
		return terminal.StatusInterrupted
	}
	return statusError
}
