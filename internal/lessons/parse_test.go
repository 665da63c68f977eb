package lessons

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/display"
)

func TestAWrongFileGetsItsLineAndTheRemedy(t *testing.T) {
	const task = "# L\n## Exercise: E\n"
	for text, want := range map[string]string{
		"":                                    `:1: a lesson starts with its title`,
		"\nHello\n# L":                        `:2: a lesson starts with its title`,
		"# L\ntext":                           `:1: the lesson has no page`,
		"# L\n## P\n# M":                      `:3: a lesson has one title`,
		"# L\n## P\n## P":                     `:3: give this page a title of its own`,
		"\xff\xfe#\x00":                       `:1: this is not UTF-8 text`,
		"---\ndevices: cpu:2\n# L":            `:1: the settings are never closed`,
		"---\ndevice: cpu:2\n---":             `:2: unknown setting "device"; there are devices`,
		"---\n\ndevices: tpu\n---":            `:3: unknown devices "tpu"`,
		"---\nmemory:\n---":                   `:2: write a value`,
		"---\nmemory: much\n---":              `:2: `,
		"---\ntopology: ../mesh\n---":         `:2: there is no file ../mesh; a topology is nvlink`,
		"---\n---\n# L\n## P\n~~~go\n1":       `:5: this block is never closed`,
		"# L\n## P\n~~~go\n1\n~~~go\n2\n~~~":  `:3: this block is never closed`,
		"# L\n## P\n~~~output\n1\n~~~":        `:3: an output block must follow a go block`,
		"# L\n## Exercize: E\n### Solution":   `:2: a page with the part "Solution" must be called`,
		"# L\n## Predict: P\n### Answer\n> 1": `:2: a prediction needs a go block`,
		"# L\n## Predict: P\n~~~go\n1\n~~~":   `:2: a prediction needs "### Answer"`,
		task:                                  `:2: the exercise needs "### Check"`,
		task + "### Hnit":                     `:3: unknown part "Hnit"; this page can have: given, check, hint`,
		task + "### Given\n### Given":         `:4: a page has one "given"`,
		task + "### Check\n- answers: b":      `:3: unknown setting "answers"`,
		task + "### Check\n- answer: b[0]":    `:3: "b[0]" cannot be an answer`,
		task + "### Check\n- ignore: time":    `:3: cannot ignore "time"; choose among values`,
		task + "### Check\n- answer: b":       `:2: the exercise needs "### Solution"`,
		strings.Repeat("\n", maxFileBytes+1):  ` is larger than the limit of 256 KiB`,
		"# L\n" + exerciseOf("", "b := 1", "- answer: b") + "### Wrong\n> x": `:19: the exercise needs a go block under each "### Wrong"`,
	} {
		if _, err := Open([]string{folderOf(t, "l.md", text)}); err == nil || !strings.Contains(err.Error(), "l.md"+want) {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
}

func TestAFenceMayShowAnotherKindOfFence(t *testing.T) {
	for _, outer := range []string{"~~~", "````"} {
		l := &lesson{source: "# L\n## P\n" + outer + "text\n```go\n1\n```\n" + outer}
		if err := l.parse(); err != nil || l.pages[0].body.cells() != nil {
			t.Errorf("within %s: got %v", outer, err)
		}
	}
}

func TestAFileAsEditorsSaveItIsTheSameLesson(t *testing.T) {
	clean := manualLesson(t)
	saved := "\ufeff" + strings.NewReplacer("\n", "\r\n", "devices: cpu:4", "Devices:\t\"CPU:4\" # four", "### Given", "### GIVEN",
		"### Hint", "### Hint 1", "```go", "```Go", "- answer: s", "* Answer: `s`").Replace(clean)
	a, b := opened(t, folderOf(t, "l.md", clean)).lessons[0], opened(t, folderOf(t, "L.MD", saved)).lessons[0]
	if a.name != b.name || a.machine != b.machine || !reflect.DeepEqual(a.pages[:2], b.pages[:2]) || !reflect.DeepEqual(a.pages[2].rules, b.pages[2].rules) {
		t.Errorf("got %+v, want %+v", b, a)
	}
}

func TestChoosingALesson(t *testing.T) {
	folder := folderOf(t, "10-Partial_Sums.md", "# Adding\n## P", "2-parts.md", "# B\n## P", "1-part.md", "# C\n## P", "README.md", "no lesson")
	for word, want := range map[string]string{
		"3": "partial-sums", "02": "parts", "PART": "part", "parti": "partial-sums", "partial sums": "partial-sums", "add": "partial-sums",
		"par": `"par" could be part or parts or partial-sums; type more of it`,
		"4":   `"4" is neither a lesson nor a folder with lessons; choose a number up to 3, or one of part, parts, partial-sums`,
	} {
		if c, err := Open([]string{folder, word}); err == nil && c.chosen.name != want || err != nil && err.Error() != want {
			t.Errorf("%s: got %+v, %v; want %s", word, c, err, want)
		}
	}
	t.Chdir(folder)
	must(t, os.Mkdir("blocks", 0o777))
	if c := opened(t, "blocks"); c.folder != "" {
		t.Error("an empty folder hides a lesson")
	}
	if c := opened(t, "2-parts.md"); len(c.lessons) != 1 || filepath.Base(c.folder) != filepath.Base(folder) {
		t.Errorf("one file gives %+v", c)
	}
}

func TestTextFitsTheTerminal(t *testing.T) {
	got := render("A *line* that has `a + b` and\nmoves 12 B &amp; \\*more\x1b[2J.\n\n1. one two three four five six\n   - in\n\n"+
		"| K | V |\n|-|-|\n| `x` | one two three four five |\n\n```text\nkept   as it is, however long it is\n```\n<!-- not shown -->", display.Style{Width: 24})
	const want = "A line that has `a + b`\nand moves 12 B &\n*more\ufffd[2J.\n\n  1. one two three four\n     five six\n       - in\n\n" +
		"  K    V\n  `x`  one two three\n       four five\n\n    kept   as it is, however long it is"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
