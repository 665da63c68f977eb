//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/internal/lessons/judge"
)

func TestALessonAtThePrompt(t *testing.T) {
	u := sitDown(t, prepare(t, "xrepl", "learn", "BLO"))
	u.sees("In [1]: a := xp.Arange(20, xp.Int32)‸")
	u.runs("", 2, "Try what you like. %next turns the page.")
	u.types("%ne\t", "In [2]: %next‸")
	u.types("\r", "In [3]: %guess ‸")
	u.types("3 3 2 2\r", "   ...: fmt.Println()‸")
	u.runs("", 5)
	u.finds("Right: 3 3 2 2.")
	u.leaves()
}

func TestTheListOfLessonsStaysUntilAKeyIsPressed(t *testing.T) {
	u := sitDown(t, prepare(t, "xrepl", "learn"))
	u.sees("any key: lesson 1; q: leave‸")
	u.finds("13  scaling")
	u.types("\r", "In [1]: a := xp.Arange(20, xp.Int32)‸")
	u.runs("", 2, "Try what you like. %next turns the page.")
	u.leaves()
}

func TestALessonsNotebookRunsUnderNbconvertAndChecksAnAnswer(t *testing.T) {
	t.Parallel()
	cmd := prepare(t, "xrepl", "learn", "--notebooks", ".", "blocks")
	path := filepath.Join(cmd.Dir, strings.TrimSpace(finish(t, cmd).stdout))
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, []byte(strings.Replace(string(text), `%page 7\n`, `%page 7\ns := x + y + z\n%hint\n`, 1)), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	withJupyter(t, "-W", "error", "-c", "import json, nbformat, sys; nbformat.validate(json.load(open(sys.argv[1])))", path)
	findInOrder(t, executed(t, path), []string{"Ready", "Write your answer after %guess", `(?s)Hint 1 of 2.*right values, but 32 B moved`})
}

// stallTheJudge gives an answer that ends at once for the student, and never for the judge.
func stallTheJudge(t *testing.T) *user {
	cmd := prepare(t, "xrepl", "learn", "l.md")
	const lesson = "# L\n## Exercise: E\n### Check\n- answer: b\n### Hint\nNone.\n### Solution\n~~~go\nb := 1\n~~~"
	if err := os.WriteFile(filepath.Join(cmd.Dir, "l.md"), []byte(lesson), 0o666); err != nil {
		t.Fatal(err)
	}
	u := sitDown(t, cmd)
	u.sees("In [1]: ‸")
	// Only the judge works in another folder.
	u.types(`b := 1; for _, err := os.Stat("l.md"); err != nil; {}` + "\r")
	u.finds("The judge is running")
	return u
}

func TestTheJudgeWaitsNoLongerThanItsLimit(t *testing.T) {
	if !*allLimits {
		t.Skip("it takes a minute: give -limits")
	}
	t.Parallel()
	u := stallTheJudge(t)
	time.Sleep(judge.Patience)
	u.finds("still running after a minute")
	u.leaves()
}

func TestCtrlCStopsTheJudge(t *testing.T) {
	u := stallTheJudge(t)
	u.types(ctrlC, "interrupted", "", "In [2]: ‸")
	u.runs("b := 1", 3)
	u.finds("Right:")
	u.leaves()
}
