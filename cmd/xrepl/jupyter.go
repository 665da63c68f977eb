package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/jupyter"
	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/internal/terminal"
	"github.com/xrepl-go/xrepl/internal/topology"
	"github.com/xrepl-go/xrepl/internal/version"
)

// jupyterRequest is what follows the word jupyter.
type jupyterRequest struct {
	action string   // install or kernel
	flags  []string // for the kernel that is installed
	// unusable is the fault of a flag's value or variable. A kernel starts all the same, to tell it to the notebook.
	unusable error
}

// parse reads the action, and the flags after it.
func (j *jupyterRequest) parse(flags *flag.FlagSet) error {
	j.action = flags.Arg(0)
	if j.action != "install" && j.action != "kernel" {
		return errors.New(`to use xrepl in notebooks, run "xrepl jupyter install"`)
	}
	err := flags.Parse(flags.Args()[1:])
	flags.Visit(func(f *flag.Flag) {
		value := strings.TrimSpace(f.Value.String())
		if f.Name == "topology" && value != "" && !slices.Contains(topology.Presets(), strings.ToLower(value)) {
			path, pathErr := filepath.Abs(value) // a kernel starts in its notebook's folder
			value, err = path, cmp.Or(err, pathErr)
		}
		j.flags = append(j.flags, "--"+f.Name+"="+value)
	})
	return err
}

// check looks at the words after the flags. Some clients give a kernel more of their own.
func (j jupyterRequest) check(words []string) error {
	switch {
	case j.action == "install" && len(words) > 0:
		return fmt.Errorf("jupyter install takes no argument, but got %q", words[0])
	case j.action == "kernel" && len(words) == 0:
		return errors.New("jupyter kernel needs a connection file")
	}
	return nil
}

func notebooks(c terminal.Console, in invocation) error {
	act := serveKernel
	if in.jupyter.action == "install" {
		act = installKernel
	}
	if err := act(c, in); err != nil {
		return fmt.Errorf("xrepl: %w", err)
	}
	return nil
}

func installKernel(c terminal.Console, in invocation) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	command := append([]string{binary, "jupyter", "kernel"}, in.jupyter.flags...)
	path, err := jupyter.Install(command)
	if err == nil {
		for i, word := range command {
			command[i] = shell.Escape(word)
		}
		fmt.Fprintf(c.Out, "wrote %s\nJupyter now has the kernel xrepl, which runs\n  %s\n", path, strings.Join(command, " "))
	}
	return err
}

func serveKernel(_ terminal.Console, in invocation) error {
	open := func() error {
		err := in.jupyter.unusable
		if err == nil {
			err = engine.Configure(in.devices, in.memory)
		}
		if err != nil {
			return fmt.Errorf("%w\nNo cell can run. Mend that, or run \"xrepl jupyter install\" with other flags; then restart the kernel", err)
		}
		return nil
	}
	return jupyter.Serve(in.operands[0], jupyter.Options{
		Version: version.Number, Color: in.color == terminal.ColorAlways, Check: in.check, Open: open,
	})
}
