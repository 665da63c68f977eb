package lessons

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestANotebookNeedsNoOtherFileAndChecksItsExercises(t *testing.T) {
	text := strings.NewReplacer("devices: cpu:4", "devices: cpu:4\ntopology: lab.txt", "one block.", "one block. ![a dot](dot.png)").Replace(manualLesson(t))
	folder, out := folderOf(t, "1-l.md", text, "lab.txt", "link Wire: 7 GB/s, 5 us", "dot.png", "dot"), t.TempDir()
	must(t, opened(t, folder).WriteNotebooks(out, io.Discard))
	must(t, os.RemoveAll(folder))
	written := contents(t, filepath.Join(out, "1-l.ipynb"))
	if strings.Contains(written, "a[1:] + a[:-1]") || strings.Contains(written, "12 B") || !strings.Contains(written, "(data:image/png;base64,ZG90)") {
		t.Errorf("the notebook gives an answer away, or lacks its picture:\n%s", written)
	}
	code := codeCells(t, written)
	start, guess, task := code[0], code[2], code[len(code)-1]

	s := newStudent(t)
	Attend(s.session)
	s.types(task).sees("run the notebook's first cell").types(start[:len(start)-40]).sees("this cell has been changed")
	for _, cell := range code {
		s.types(cell).sees("!error", "!Not yet")
	}
	s.types("%topology").sees("7 GB/s").types("%hint").sees("all but the first").types("%solution").sees("a[1:] + a[:-1]")
	s.types("%skip").sees("go on with any cell").types("%back").sees("go on with any cell")
	s.types(guess + "12").sees("Right: 12 B.")
	s.types(task + "s := a[1:] - a[:-1]").sees("Not yet: s[0] is")
	s.types(task+"l := a[1:]", start, "s := l + a[:-1]").sees(right)
}

func codeCells(t *testing.T, written string) (code []string) {
	var notebook struct {
		Cells []struct {
			Kind   string `json:"cell_type"`
			Source string
		}
	}
	must(t, json.Unmarshal([]byte(written), &notebook))
	for _, cell := range notebook.Cells {
		if cell.Kind == "code" {
			code = append(code, cell.Source)
		}
	}
	return code
}

func TestANotebookOfTheFirstReleaseRuns(t *testing.T) {
	s := newStudent(t)
	Attend(s.session)
	for _, cell := range codeCells(t, contents(t, "../../cmd/xrepl/testdata/released/0.1.0/01-neighbours.ipynb")) {
		s.types(cell).sees("!error")
	}
	s.types("%topology").sees("InfiniBand NDR").types("s := a[1:] + a[:-1]").sees(right)
}

func TestANotebookGetsTheTutorsTextAsHTML(t *testing.T) {
	page := strings.Replace(exerciseOf(drawn, "b := a", "- answer: b"), "Think.", "Is `a <b>` <script>x</script>?", 1)
	packed, err := opened(t, folderOf(t, "l.md", "# L\n"+page+"### Wrong\n~~~go\nb := c\n~~~\n> undefined\n\nUse `a`.")).lessons[0].pack()
	must(t, err)
	s := &student{t: t}
	s.session = interp.NewSession(interp.Options{Stdout: io.Discard, Show: func(shown interp.Rich) { s.out.WriteString(shown.HTML) }})
	Attend(s.session)
	s.types("%lesson "+packed, "%page 1", "%hint").sees("<strong>Hint 1 of 1</strong>", "<code>a &lt;b&gt;</code>", "!<script")
	s.types("b := c").sees("Use <code>a</code>.", "error:", "!`")
}

func TestAStudentsNotebookIsNotReplaced(t *testing.T) {
	c, out := opened(t, folderOf(t, "a.md", "# A\n## P", "b.md", "# B\n## P")), folderOf(t, "a.ipynb", "work")
	err := c.WriteNotebooks(out, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "a.ipynb") || contents(t, filepath.Join(out, "a.ipynb")) != "work" || contents(t, filepath.Join(out, "b.ipynb")) == "" {
		t.Errorf("got %v", err)
	}
	must(t, os.Remove(filepath.Join(out, "a.ipynb")))
	must(t, c.WriteNotebooks(out, io.Discard)) // an unchanged one is no reason to fail
}
