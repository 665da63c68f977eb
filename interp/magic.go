package interp

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// A magic is a cell that is a command to the session.
type magic struct {
	name      string
	arguments string // as %help shows them; empty if it takes none
	help      string
	run       func(s *Session, arguments string) error
}

// magics returns the table, in the order of %help.
func magics() []magic {
	return []magic{
		{"help", "", "list the magics", (*Session).help},
		{"who", "", "list the names, with each array's bytes on each device", (*Session).who},
		{"devices", "", "list the devices", (*Session).showDevices},
		{"memory", "", "show the use of each device's memory", (*Session).showMemory},
		{"status", "on|off", "show or hide the tables, changes of state and traffic after each cell", (*Session).setStatus},
		{"exit", "", "leave; also without the %", func(*Session, string) error { return &ExitError{} }},
	}
}

// magicIn returns a cell's command without its percent sign, if it is a magic.
func (s *Session) magicIn(text string) (command string, ok bool) {
	if word := strings.TrimSpace(text); (word == "exit" || word == "exit()") && s.checker.Names()["exit"] == nil {
		return "exit", true
	}
	return syntax.Magic(text)
}

func (s *Session) runMagic(source syntax.Cell, command string) error {
	at := token.Position{Filename: source.File, Line: source.Line}
	command, _, _ = strings.Cut(command, " //")
	name := ""
	if words := strings.Fields(command); len(words) > 0 {
		name = words[0]
	}
	arguments := strings.TrimSpace(strings.TrimPrefix(command, name))
	for _, m := range magics() {
		if m.name != name {
			continue
		}
		if m.arguments == "" && arguments != "" {
			return errorAt(at, fmt.Errorf("%%%s takes no arguments, but got %q", name, arguments))
		}
		err := m.run(s, arguments)
		if _, exits := errors.AsType[*ExitError](err); err == nil || exits {
			return err
		}
		return errorAt(at, err)
	}
	return errorAt(at, fmt.Errorf("unknown magic %%%s; %%help lists them", name))
}

// printColumns prints rows whose columns are separated by tabs.
func (s *Session) printColumns(rows []string) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, strings.Join(rows, "\n"))
	_ = w.Flush() // a strings.Builder does not fail
	s.print(text.String())
}

func (s *Session) help(string) error {
	s.print("A cell is Go. xp, collective and the standard library need no import: try a := xp.Arange(20)\n" +
		"The last expression is shown, and kept as _ and Out[n]. A final ; shows nothing.")
	var rows []string
	for _, m := range magics() {
		rows = append(rows, fmt.Sprintf("  %%%s %s\t%s", m.name, m.arguments, m.help))
	}
	s.printColumns(rows)
	return nil
}

func (s *Session) setStatus(arguments string) error {
	if arguments != "on" && arguments != "off" {
		return fmt.Errorf("%%status takes on or off, but got %q", arguments)
	}
	s.status = arguments == "on"
	return nil
}

func (s *Session) who(string) error {
	var rows []string
	for _, name := range slices.Sorted(maps.Keys(s.checker.Names())) {
		if !isOutput(name) {
			rows = append(rows, name+"\t"+s.summary(s.checker.Names()[name]))
		}
	}
	if rows == nil {
		rows = []string{"no names yet"}
	}
	s.printColumns(rows)
	return nil
}

func (s *Session) summary(object types.Object) string {
	qualifier := func(pkg *types.Package) string {
		if pkg.Path() == "main" {
			return ""
		}
		return strings.Replace(pkg.Name(), "xarray", "xp", 1)
	}
	switch object := object.(type) {
	case *types.PkgName:
		return "package " + object.Imported().Path()
	case *types.TypeName:
		return "type " + types.TypeString(object.Type().Underlying(), qualifier)
	case *types.Const:
		return "const " + object.Val().String()
	case *types.Var:
		if array := arrayIn(s.linker.Value(object)); array != nil {
			return footprint(array)
		}
	}
	return types.TypeString(object.Type(), qualifier)
}
