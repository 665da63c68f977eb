package main

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDemoFitsEightyColumnsOnAnyNumberOfDevices(t *testing.T) {
	for devices, steps := range map[string][]string{
		"cpu:1":  {"nothing has to move", `Out\[\d+\]: 106$`},
		"cpu:3":  {"moved 8 B in 2 transfers", "Invalid", `Out\[\d+\]: 201$`},
		"cpu:4":  {"Create", "view", "Modified → Shared", "moved 12 B", "Invalid", "Shuffle", `cpu:0 .*\[19 18 17 16 15\]`, "Partial", ": 286$"},
		"cpu:64": {"52 more blocks", "moved 252 B in 63 transfers", `Out\[\d+\]: 51136$`},
	} {
		got := finish(t, prepare(t, "xrepl", "demo", "--devices", devices))
		if got.status != 0 || got.stderr != "" {
			t.Fatalf("%s: exit status %d\n%s", devices, got.status, got.stderr)
		}
		findInOrder(t, got.stdout, steps)
		for line := range strings.SplitSeq(got.stdout, "\n") {
			if utf8.RuneCountInString(line) > 80 || strings.Contains(line, "Enter") {
				t.Errorf("%s: %q is too long, or a pause", devices, line)
			}
		}
	}
}
