package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/topology"
)

// Each text that describes the command line is read with two patterns, which must find just the real commands and flags.
func TestEveryDescriptionHasTheRealCommandsAndFlags(t *testing.T) {
	for _, c := range []struct{ path, commands, flags string }{
		{"cmd/xrepl/usage.txt", `(?m)^  xrepl ([a-z]+)`, `(?:  |also |xrepl )--?([\w-]+)`},
		{"docs/command-line.md", "`xrepl ([a-z]+)", "`(?:--|xrepl -)([\\w-]+)"},
		{"packaging/xrepl.1", `\.TP\n\.B[IR]? ([a-z]+)`, `\.TP\n\.BI? --?([\w-]+)`},
		{"packaging/completions/xrepl.bash", `''\) choices='(.*)'`, `choices='(-.*)'`},
		{"packaging/completions/_xrepl", `(?m)^\t'([a-z]+):`, `'--?([\w-]+)=?\[`},
		{"packaging/completions/xrepl.fish", `\$first -a (\w+)`, `xrepl -[sl] ([\w-]+)`},
	} {
		text := described(t, c.path)
		for pattern, want := range map[string][]string{c.commands: subcommands(), c.flags: flagNames()} {
			got := matches(`(\w[\w-]*)`, strings.Join(matches(pattern, text), " "))
			if !slices.Equal(got, want) {
				t.Errorf("%s has %v, want %v", c.path, got, want)
			}
		}
		if presets := topology.Presets(); len(without(presets, matches(`(\w+)`, text))) > 0 {
			t.Errorf("%s lacks one of the topologies %v", c.path, presets)
		}
	}
}

func TestTheHelpAndTheManPageHaveTheRealVariables(t *testing.T) {
	want := variables(t)
	for _, path := range []string{"cmd/xrepl/usage.txt", "packaging/xrepl.1"} {
		if got := matches(`(XREPL_\w+)`, described(t, path)); !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", path, got, want)
		}
	}
}

// described reads a file of the module, without the escapes of a man page's hyphens.
func described(t *testing.T, path string) string {
	return strings.ReplaceAll(contents(t, "../../"+path), `\-`, "-")
}
