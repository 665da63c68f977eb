package lessons

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func contents(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestStoredProgressOfVersion1IsReadAndWrittenAlike(t *testing.T) {
	file, sample := freshState(t), contents(t, "testdata/progress-v1.json")
	must(t, os.WriteFile(file, []byte(sample), 0o666))
	enrol(t).sees("> 1 blocks Blocks and devices page 7, 1 of 2 solved", "where you stopped", "7/7 Exercise: The cheaper place", "!warning")
	if got := contents(t, file); got != sample {
		t.Errorf("the file is now\n%s", got)
	}
}

func TestProgressFollowsNamesAndTitles(t *testing.T) {
	freshState(t)
	task := exerciseOf("", "b := 1", "- answer: b")
	folder := folderOf(t, "1-one.md", "# One\n"+task+"## A\n## B\n", "2-two.md", "# Two\n## C\n")
	enrol(t, folder).types("b := 1", "%next").sees("2/3 A")
	enrol(t, folderOf(t, "1-one.md", "# One\n"+task+"## A\n")).sees("1/2 Exercise", "!solved")

	must(t, os.Rename(filepath.Join(folder, "1-one.md"), filepath.Join(folder, "3-one.md")))
	must(t, os.WriteFile(filepath.Join(folder, "3-one.md"), []byte("# Uno\n## B\n## New\n"+task+"## A\n"), 0o666))
	s := enrol(t, folder).sees("> 2 one Uno page 4, 1 of 1 solved", "4/4 A")
	s.types("%back").sees("You have solved this one").types("%next", "%next").sees("last page: 1 of 1 solved")
	enrol(t, folder).sees("> 1 two", "done, 1 of 1 solved").types("%next").sees("Lesson 2: Uno")
}

func TestTerminalsShareTheFile(t *testing.T) {
	freshState(t)
	l := &lesson{name: "l"}
	var terminals sync.WaitGroup
	for terminal := range 3 {
		p := openProgress("", func(warning string) { t.Error(warning) })
		terminals.Go(func() {
			for i := range 8 {
				p.solve(l, &page{title: fmt.Sprint(terminal, i)})
			}
		})
	}
	terminals.Wait()
	if solved := openProgress("", nil).Lessons["l"].Solved; len(solved) != 24 {
		t.Errorf("of 24 exercises, the file has %q", solved)
	}
}

func TestADamagedFileIsKept(t *testing.T) {
	for _, damaged := range []string{`{"version": 1, "cour`, "", "null", `{"version": 1, "courses": []}`} {
		file := freshState(t)
		must(t, os.WriteFile(file, []byte(damaged), 0o666))
		enrol(t).sees("is damaged, and is kept as").types("%skip").sees("!warning")
		if aside, _ := filepath.Glob(file + ".damaged-*"); len(aside) != 1 || contents(t, aside[0]) != damaged {
			t.Errorf("%q is kept in %q", damaged, aside)
		}
		enrol(t).sees("2/7", "!warning")
	}
}

func TestANewerFileIsLeftAlone(t *testing.T) {
	const newer = `{"courses": ["of another shape"], "version": 2}`
	file := freshState(t)
	running := enrol(t)
	must(t, os.WriteFile(file, []byte(newer), 0o666))
	running.types("%skip").sees("warning: progress is not kept", "newer xrepl", "2/7")
	enrol(t).sees("newer xrepl").types("%skip").sees("2/7", "!warning")
	if got := contents(t, file); got != newer {
		t.Errorf("the file is now %s", got)
	}
}

func TestAHomeThatCannotBeWrittenOnlyWarns(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", filepath.Join(folderOf(t, "file", ""), "file")) // permissions would not stop root
	enrol(t).sees("warning: progress is not kept", "1/7").types("%skip").sees("2/7", "!warning")
}
