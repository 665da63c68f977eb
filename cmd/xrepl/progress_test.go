//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCtrlCStopsASaveThatShowsItsBar(t *testing.T) {
	u := atPrompt(t)
	u.runs(`xp.Save("a.csv", xp.Arange(2))`, 2)
	u.types(`xp.Save("a.csv", xp.Rand(1000).BroadcastTo(1000000, 1000))` + "\r")
	u.finds("Saving a.csv", "% |", " of 7.5 GiB")
	u.types(ctrlC)
	u.finds("interrupted", "In [3]: ‸")
	u.runs("xp.Ones(3).Sum().Int()", 4, "Out[3]: 3")
	text, err := os.ReadFile(filepath.Join(u.cmd.Dir, "a.csv"))
	drafts, _ := filepath.Glob(filepath.Join(u.cmd.Dir, ".xrepl-*"))
	if string(text) != "0\n1\n" || len(drafts) > 0 {
		t.Errorf("the old file has %.20q (%v), and beside it are %v", text, err, drafts)
	}
	u.leaves()
}
