package host

import (
	"errors"
	"flag"
	"fmt"
	"sync"
)

// flags stands in for package flag's variables. Package flag would end the process for a set that
// has ExitOnError, so no set has it, and parse ends the run instead.
type flags struct {
	commandLine *flag.FlagSet
	usage       func()
	exiting     sync.Map // the sets that asked for ExitOnError
}

func (l *Library) addFlags() {
	l.funcs["flag.NewFlagSet"] = l.newFlagSet
	l.funcs["(*flag.FlagSet).Init"] = l.initFlagSet
	l.funcs["(*flag.FlagSet).Parse"] = l.parseFlags
	l.funcs["flag.Parse"] = func() { _ = l.parseFlags(l.flags.commandLine, l.args[1:]) } // as in package flag
}

func (l *Library) resetFlags() {
	l.flags.commandLine = l.newFlagSet(l.args[0], flag.ExitOnError)
	l.flags.commandLine.Usage = func() { l.flags.usage() }
	l.flags.usage = func() {
		fmt.Fprintf(l.flags.commandLine.Output(), "Usage of %s:\n", l.args[0])
		l.flags.commandLine.PrintDefaults()
	}
}

func (l *Library) newFlagSet(name string, handling flag.ErrorHandling) *flag.FlagSet {
	set := flag.NewFlagSet(name, flag.ContinueOnError)
	set.SetOutput(l.stderr)
	l.initFlagSet(set, name, handling)
	return set
}

func (l *Library) initFlagSet(set *flag.FlagSet, name string, handling flag.ErrorHandling) {
	l.flags.exiting.Store(set, handling == flag.ExitOnError)
	if handling == flag.ExitOnError {
		handling = flag.ContinueOnError
	}
	set.Init(name, handling)
}

func (l *Library) parseFlags(set *flag.FlagSet, args []string) error {
	err := set.Parse(args)
	if exits, _ := l.flags.exiting.Load(set); err != nil && exits == true {
		if errors.Is(err, flag.ErrHelp) {
			l.exit(0)
		}
		l.exit(2)
	}
	return err
}
