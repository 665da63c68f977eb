package interp

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An operand is the kind of text that follows a magic's name.
type operand int

const (
	noOperand operand = iota
	wordsOperand
	switchOperand // on or off
	fileOperand
	codeOperand  // Go; to go on over several lines, its magic must also be in syntax's codeMagic
	shellOperand // a command, in which // starts no comment
)

// A magic is a cell that is a command to the session.
type magic struct {
	name    string // with its sign
	usage   string // of its operand
	operand operand
	summary string
	details string // for ?%name
	run     func(*Session, command) error
}

// magics returns the table, in the order of %help.
func (s *Session) magics() []magic { return append(ownMagics(), s.added...) }

func ownMagics() []magic {
	return []magic{
		{"%help", "[NAME]", wordsOperand, "list the magics, or describe one", "", (*Session).help},
		{"?", "NAME", codeOperand, "show the signature and documentation; also NAME?",
			"NAME may be a package, a magic, or any expression, such as a.Sum or xp.Array.Sum. Nothing runs.", (*Session).lookUp},
		{"%who", "", noOperand, "list the names, and arrays' bytes on each device", "", (*Session).who},
		{"%time", "CODE", codeOperand, "run the code once, and show how long it took",
			"The time includes computing what the code leaves Pending, and waiting for the devices. Names and values are kept as in any cell.", (*Session).time},
		{"%timeit", "CODE", codeOperand, "time many runs of the code",
			"It warms up, and then picks the number of runs, unless -n RUNS or -r ROUNDS comes first. Each run computes what it leaves Pending. No name changes; writes to elements stay.", (*Session).timeit},
		{"%explain", "STATEMENT", codeOperand, "show what the statement would do, without doing it",
			"It prints the kernels, transfers, memory and modelled time. No array, name or state changes. Where the data decides, the plan ends and says so.", (*Session).explainStatement},
		{"%devices", "", noOperand, "list the devices", "", (*Session).showDevices},
		{"%memory", "", noOperand, "show the use of each device's memory", "It first frees the arrays that nothing refers to.", (*Session).showMemory},
		{"%traffic", "", noOperand, "show the bytes between each pair of devices, and why",
			"First for the last cell, then for all cells so far. Tables and printing count as no traffic.", (*Session).showTraffic},
		{"%topology", "[-p] [NAME]", fileOperand, "draw or choose the machine of modelled times",
			"NAME is nvlink, pcie, cluster or a file, and holds from then on. With -p it only prints that topology's file, to start your own from.", (*Session).topology},
		{"%tasks", "", noOperand, "list the latest tasks, with their devices, states and dependencies", "", (*Session).showTasks},
		{"%steps", "STATEMENT", codeOperand, "run it, and walk through its transfers",
			"Each step says who sends which elements to whom, and what each device then holds. At the prompt any key shows the next step, and q leaves.", (*Session).showSteps},
		{"%trace", "[-o FILE] CODE", codeOperand, "run it, and draw a modelled timeline",
			"Its times come from the cost model and %topology, and are no measurement. FILE gets Chrome's trace format, which Perfetto opens.", (*Session).trace},
		{"%plot", "[-o FILE] ARRAY", codeOperand, "draw a line or a heat map, with the blocks",
			"FILE ends in .png or .svg. A large array is reduced on its devices first, which changes no state and counts as no traffic.", (*Session).plot},
		{"%kernel", "FUNCTION", codeOperand, "show the CUDA that a kernel is compiled to",
			"FUNCTION is any expression that gives one for Map, For or Teams. It needs no GPU.", (*Session).showKernel},
		{"%debug", "[STATEMENT]", codeOperand, "replay the launch that failed, or step through a statement's",
			"Alone, it stops in the failing thread of the latest launch that faulted. With a statement, it stops at the first line of each kernel that is launched, and the launch goes on afterwards. In the debugger, help lists the commands.", (*Session).debug},
		{"%check", "on|off", switchOperand, "find races and other mistakes in kernels",
			"Each launch is first replayed in Go memory, which finds races, reads of scratch memory that no thread wrote, and barriers that only some threads reach. That is slow for large launches.", (*Session).setCheck},
		{"%status", "on|off", switchOperand, "show tables, changes and traffic after each cell", "", (*Session).setStatus},
		{"%lazy", "on|off", switchOperand, "leave named arrays Pending", "Asking for an array by name, or printing it, computes it.", (*Session).setLazy},
		{"%precision", "[N]", wordsOperand, "show N digits after the point of floats",
			"It holds for tables and outputs, not for what code prints. Without N, the default returns.", (*Session).setPrecision},
		{"%history", "[N]", wordsOperand, "list the cells so far, or the last N", "", (*Session).showHistory},
		{"%save", "[-f] FILE", fileOperand, "write the cells that succeeded as a script",
			"It replaces a file only if this session saved it and it is unchanged since, or with -f.", (*Session).save},
		{"%checkpoint", "[-f] FILE", fileOperand, "save the arrays, values, functions and types",
			"It lists what it cannot save. It replaces an earlier checkpoint only with a complete one, and any other file only with -f. numpy.load reads the arrays.", (*Session).checkpoint},
		{"%restore", "FILE", fileOperand, "bring back a checkpoint's names",
			"No cell runs again, and the devices may be others. Names that the checkpoint lacks stay. If it fails, nothing changes.", (*Session).restoreCheckpoint},
		{"%load", "FILE", fileOperand, "put a file's text in the next cell", "Where there is no prompt to edit it in, it runs at once.", (*Session).load},
		{"%run", "FILE [ARGS]", fileOperand, "run a script", "The names of a script without a package clause stay in the session.", (*Session).runFile},
		{"%edit", "[FILE|NAME]", fileOperand, "edit and run a file, a function or the last cell",
			"The editor is $VISUAL, $EDITOR or vi. Nothing runs if the text is unchanged.", (*Session).edit},
		{"%reset", "", noOperand, "forget all names, and free their arrays", "It also ends goroutines. Settings and %history stay.", (*Session).reset},
		{"!", "COMMAND", shellOperand, "run a command in the shell", "What checks as Go, such as !ok, is Go.", (*Session).runShell},
		{"exit", "", noOperand, "leave; also quit, or Ctrl-D", "", func(*Session, command) error { return &ExitError{} }},
	}
}

func (s *Session) findMagic(name string) (magic, bool) {
	if name == "%exit" || name == "%quit" || name == "quit" {
		name = "exit"
	}
	all := s.magics()
	if i := slices.IndexFunc(all, func(m magic) bool { return m.name == name }); i >= 0 {
		return all[i], true
	}
	return magic{}, false
}

func (m magic) signature() string {
	if len(m.name) == 1 {
		return m.name + m.usage
	}
	return strings.TrimSpace(m.name + " " + m.usage)
}

func (s *Session) runMagic(c command) error {
	m, ok := s.findMagic(c.name)
	if !ok {
		return c.locate(s.unknownMagic(c.name))
	}
	if m.operand != codeOperand && m.operand != shellOperand {
		c.text = withoutSemicolon(withoutComment(c.text))
	}
	if m.operand == noOperand && c.text != "" {
		return c.locate(fmt.Errorf("%s takes no arguments, but got %q", c.name, c.text))
	}
	err := m.run(s, c)
	if inner, ok := err.(placed); ok { //nolint:errorlint // one that a magic has wrapped needs the magic's place
		return inner.error
	}
	if err == nil || asksToExit(err) || errors.Is(err, ErrInterrupted) {
		return err
	}
	return c.locate(err)
}
