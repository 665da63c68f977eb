//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestHistoryRecallsAndSearchesWholeCellsInALaterPrompt(t *testing.T) {
	state := "XDG_STATE_HOME=" + t.TempDir()
	u := atPrompt(t, state)
	u.types("max(1,\r", "   ...:     ‸")
	u.runs("len(`needle`))", 2, "Out[1]: 6")
	u.runs("len(`need`)", 3, "Out[2]: 4")
	u.leaves()

	u = atPrompt(t, state)
	u.types(up+up, "In [1]: max(1,", "   ...:     len(`needle`))‸")
	u.types(down+down, "In [1]: ‸")
	u.types(ctrlR+"need", "In [1]: len(`‸need`)", "search: need")
	u.types(ctrlR, "In [1]: max(1,", "   ...:     len(`‸needle`))", "search: need")
	u.types("s", "   ...:     len(`‸needle`))", "search (no more matches): needs")
	u.types("\r", "   ...:     len(`‸needle`))")
	u.runs("a ", 2, "Out[1]: 8")
	u.leaves()
}

func TestTheHistoryOfTheFirstReleaseIsRecalled(t *testing.T) {
	state := t.TempDir()
	if err := os.CopyFS(filepath.Join(state, "xrepl"), os.DirFS("testdata/released/0.1.0")); err != nil {
		t.Fatal(err)
	}
	u := atPrompt(t, "XDG_STATE_HOME="+state)
	u.types(up, "In [1]: %who‸")
	u.types(up, `In [1]: len("é\t") +`, "   ...: 1‸")
	u.types(up+up, "In [1]: a := xp.Arange(20);‸")
	u.types(ctrlC, "In [1]: ‸")
	u.leaves()
}

func TestTwoPromptsAtOnceLoseNoHistory(t *testing.T) {
	state := "XDG_STATE_HOME=" + t.TempDir()
	users := []*user{atPrompt(t, state), atPrompt(t, state)}
	const each = 10
	for n := 1; n <= each; n++ {
		for i, u := range users {
			u.types(fmt.Sprintf("%d + %d\r", i, n))
		}
		for _, u := range users {
			u.sees(fmt.Sprintf("In [%d]: ‸", n+1))
		}
	}
	for _, u := range users {
		u.leaves()
	}
	u := atPrompt(t, state)
	for i := range users {
		u.types(fmt.Sprint(i))
		for n := each; n >= 1; n-- {
			u.types(up, fmt.Sprintf("In [1]: %d + %d‸", i, n))
		}
		u.types(ctrlC, "In [1]: ‸")
	}
	u.leaves()
}

func TestABadHistoryCostsOneWarning(t *testing.T) {
	for warning, files := range map[string]map[string]string{
		"damaged lines":       {"xrepl/history.jsonl": `{"v":1,"cell":"1"}` + "\n\x00\xff{\"v\":1,\"ce"},
		"is a directory":      {"xrepl/history.jsonl/file": ""},
		"history is not kept": {"xrepl": "a file where the folder belongs"},
	} {
		folder := t.TempDir()
		for name, content := range files {
			path := filepath.Join(folder, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		u := sitDown(t, prepare(t, "xrepl"), "XDG_STATE_HOME="+folder)
		u.resize(400, 24)
		u.sees("In [1]: ‸")
		u.runs("6 * 7", 2, "Out[1]: 42")
		u.runs(up, 3, "Out[2]: 42")
		u.leaves()
		if seen := u.written.String(); strings.Count(seen, "warning: ") != 1 || !strings.Contains(seen, warning) {
			t.Errorf("want one warning with %q:\n%s", warning, u.screen)
		}
	}
}
