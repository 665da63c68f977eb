package main

import (
	_ "embed"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/xrepl-go/xrepl/internal/bench"
	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/terminal"
	"github.com/xrepl-go/xrepl/internal/version"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// maxScriptBytes stops a data file or an endless stream that was named as a script.
const maxScriptBytes = 16 << 20

//go:embed usage.txt
var usage string

var versionLine = fmt.Sprintf("xrepl %s %s %s/%s\n", version.Number, runtime.Version(), runtime.GOOS, runtime.GOARCH)

type command func(terminal.Console, invocation) error

var commands = map[string]command{
	promptCommand: withDevices(prompt),
	cellCommand:   withDevices(func(c terminal.Console, in invocation) error { return c.RunCell(in.operands[0]) }),
	"run":         withDevices(runScript),
	"demo":        withDevices(demo),
	"learn":       learn,
	"bench":       benchmark,
	"doctor":      doctor,
	"jupyter":     notebooks,
	"version":     printing(versionLine),
	"help":        printing(usage),
}

// withDevices opens the devices first, so that a request that cannot be met fails before any code runs.
func withDevices(next command) command {
	return func(c terminal.Console, in invocation) error {
		if err := engine.Configure(in.devices, in.memory); err != nil {
			return fmt.Errorf("xrepl: %w", err)
		}
		c.ShowProgress()
		return next(c, in)
	}
}

func printing(text string) command {
	return func(c terminal.Console, _ invocation) error {
		_, err := io.WriteString(c.Out, text)
		return err
	}
}

func prompt(c terminal.Console, _ invocation) error {
	if !c.Interactive() {
		return c.RunPiped()
	}
	banner(c)
	fmt.Fprintln(c.Out, c.Style().Faint(c.Style().Wrap("Try a := xp.Arange(20), Tab, or %help. Ctrl-D leaves.")))
	return c.Prompt()
}

func demo(c terminal.Console, _ invocation) error {
	banner(c)
	return c.Demo(xp.NumDevices())
}

func benchmark(c terminal.Console, in invocation) error {
	binary, err := os.Executable()
	if err == nil {
		err = bench.Run(c.Out, bench.Options{Binary: binary, Devices: in.devices, Memory: in.memory, Log2: in.log2, Rows: in.operands})
	}
	if err != nil {
		return fmt.Errorf("xrepl: %w", err)
	}
	return nil
}

func banner(c terminal.Console) {
	first, style := xp.Devices()[0], c.Style()
	fmt.Fprintln(c.Out, strings.Replace(style.Wrap("xrepl on "+engine.Choice()), "xrepl", style.Strong("xrepl"), 1))
	fmt.Fprintln(c.Out, style.Faint(style.Wrap(fmt.Sprintf("%s has %s: %s", first.Name, bytesize.Format(first.Memory), first.Model))))
}

func runScript(c terminal.Console, in invocation) error {
	name := in.operands[0]
	source, err := readScript(name)
	if err != nil {
		return fmt.Errorf("xrepl: %w", err)
	}
	return c.RunScript(name, source, in.operands[1:])
}

func readScript(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return bytesize.ReadAll(file, name, "a script", maxScriptBytes)
}
