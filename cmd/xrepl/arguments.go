package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/bench"
	"github.com/xrepl-go/xrepl/internal/machine"
	"github.com/xrepl-go/xrepl/internal/terminal"
	"github.com/xrepl-go/xrepl/internal/topology"
)

// invocation is a command line, read.
type invocation struct {
	command  string   // a key of commands
	operands []string // a script and its arguments, the code of -e, or rows to time
	devices  string
	memory   int64
	launcher launcherFlag
	topology *topology.Topology
	log2     int // of the values in a large array of bench
	color    terminal.ColorMode
	check    bool
	jupyter  jupyterRequest
	learning
}

// The commands that have no word of their own.
const (
	promptCommand = ""
	cellCommand   = "-e"
)

// rawFlags are the flags that can be judged only once the command is known.
type rawFlags struct {
	cells            []string // the code of each -e
	memory, topology string
	version          bool
}

// flags returns all the flags, which write to in and to raw. usage.txt describes them.
func (in *invocation) flags(raw *rawFlags) *flag.FlagSet {
	flags := flag.NewFlagSet("xrepl", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&in.devices, "devices", "", "")
	flags.StringVar(&raw.memory, "device-memory", "", "")
	flags.Var(&in.launcher, "mpi", "")
	flags.StringVar(&raw.topology, "topology", "", "")
	flags.Var(&in.color, "color", "")
	flags.BoolVar(&in.check, "check", false, "")
	flags.Func("log2", "", in.setLog2)
	flags.BoolVar(&in.verify, "verify", false, "")
	flags.Func("notebooks", "", in.setNotebooks)
	flags.Func("e", "", func(code string) error { raw.cells = append(raw.cells, code); return nil })
	flags.BoolVar(&raw.version, "version", false, "")
	return flags
}

// parseArguments reads a command line. Its errors are bad usage.
func parseArguments(args []string) (invocation, error) {
	in := invocation{color: terminal.ColorAuto}
	var raw rawFlags
	flags := in.flags(&raw)
	err := flags.Parse(args)
	if word := flags.Arg(0); err == nil && word != promptCommand && word != cellCommand && commands[word] != nil {
		in.command = word
		err = flags.Parse(flags.Args()[1:])
	}
	if err == nil && in.command == "jupyter" {
		err = in.jupyter.parse(flags)
	}
	words := flags.Args()
	if err == nil && in.command == "learn" {
		words, err = in.wordsOf(flags)
	}
	if err == nil && in.command == "bench" {
		words, err = wordsAmong(flags)
	}
	switch {
	case errors.Is(err, flag.ErrHelp), in.command == "help":
		return invocation{command: "help"}, nil
	case err != nil:
		return in, err
	case raw.version, in.command == "version" && flags.NArg() == 0:
		return invocation{command: "version"}, nil
	}
	if err := in.takeOperands(words, raw.cells); err != nil {
		return in, err
	}
	if err = in.setMachine(raw.memory, raw.topology); in.jupyter.action == "kernel" {
		in.jupyter.unusable, err = err, nil
	}
	return in, err
}

// wordsAmong returns the operands that are left, and reads the flags that stand among them.
func wordsAmong(flags *flag.FlagSet) (words []string, err error) {
	for err == nil && flags.NArg() > 0 {
		words = append(words, flags.Arg(0))
		err = flags.Parse(flags.Args()[1:])
	}
	return words, err
}

func (in *invocation) setMachine(memory, modelled string) (err error) {
	if in.memory, err = machine.ParseMemory(memory); err != nil {
		return err
	}
	if in.topology, err = topology.Load(modelled); err != nil {
		return err
	}
	return machine.Check(in.devices)
}

func (in *invocation) setLog2(text string) (err error) {
	if in.log2, err = strconv.Atoi(text); err != nil {
		return errors.New("it must be a whole number")
	}
	return bench.CheckLog2(in.log2)
}

// takeOperands settles the command, given the words after the flags and the code of each -e.
func (in *invocation) takeOperands(words, cells []string) error {
	in.operands = words
	switch {
	case in.log2 != 0 && in.command != "bench":
		return errors.New("--log2 is a flag of bench alone")
	case in.learning != learning{} && in.command != "learn":
		return errors.New("--verify and --notebooks are flags of learn alone")
	case len(cells) > 1:
		return errors.New("-e can be given once; join statements with semicolons")
	case len(cells) == 1 && (in.command != promptCommand || len(words) > 0):
		return errors.New("-e takes no command or file; put all the code in one pair of quotes")
	case len(cells) == 1:
		in.command, in.operands = cellCommand, cells
	case in.command == "learn":
	case in.command == "bench":
		return bench.CheckRows(words)
	case in.command == "jupyter":
		return in.jupyter.check(words)
	case in.command == "run":
		if len(words) == 0 {
			return errors.New("run needs a file")
		}
	case in.command != promptCommand && len(words) > 0:
		return fmt.Errorf("%s takes no argument, but got %q", in.command, words[0])
	case len(words) > 0:
		if _, err := os.Stat(words[0]); err != nil && !strings.ContainsAny(words[0], `./\`) {
			return fmt.Errorf("%q is neither a command nor a file", words[0])
		}
		in.command = "run"
	}
	return nil
}
