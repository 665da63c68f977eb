package lessons

import (
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
)

// manualLesson returns the example in the manual.
func manualLesson(t *testing.T) string {
	page, err := os.ReadFile("../../docs/writing-lessons.md")
	must(t, err)
	return regexp.MustCompile("(?s)````markdown\n(.*?)````").FindStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"))[1]
}

// xrepl learn --verify, which CI runs, does the others.
func TestTheFirstLessonAndTheManualsVerify(t *testing.T) {
	must(t, opened(t, "1").Verify(io.Discard))
	must(t, opened(t, folderOf(t, "l.md", manualLesson(t))).Verify(io.Discard))
}

func TestVerifyFailsInEachWay(t *testing.T) {
	task := func(given, solution, check, wrongs string) string {
		return exerciseOf(given, solution, "- answer: b"+check) + wrongs
	}
	wrong := func(code, quote, text string) string {
		return "### Wrong\n~~~go\n" + code + "\n~~~\n> " + quote + "\n\n" + text + "\n"
	}
	usual := wrong("b := a", "but should be", "")
	for page, want := range map[string]string{
		"## P\n~~~go\nnope()\n~~~":                                                          "l.md:3: the code fails: In[1]:1:1: undefined: nope",
		"## P\n~~~go\nfmt.Println(1); panic(2)\n~~~\n~~~output\n1\n~~~":                     "l.md:3: the code fails",
		"## P\n~~~go\n112\n~~~\n~~~output\n12\n~~~":                                         `l.md:3: the output block has "12", but the code prints:`,
		"## P\n~~~go\nfmt.Print(\"x\\ny\")\n~~~\n~~~output\ny\nx\n~~~":                      `the output block has "x"`,
		"## P\n~~~go\nk := 1\n~~~\n## Q\n~~~go\nk\n~~~":                                     "l.md:7: the code fails",
		"## Predict: P\n~~~go\n5\n~~~\n### Answer\n> 1":                                     `l.md:6: the answer is "1", but the example's last line is "Out[1]: 5"`,
		task(drawn, "b := nope", "", usual):                                                 "the code fails",
		task(drawn, "c := a + 1", "", usual):                                                "the solution does not pass: the task asks for b",
		task(drawn, "b := a + 1", "\n\nfail(\"never\")", usual):                             "the solution does not pass: never",
		task(drawn, "b := a + 1", "\n\nnope()", usual):                                      "undefined: nope",
		task("a := nope", "b := a + 1", "", usual):                                          "l.md:5: given:1:6: undefined: nope",
		task(drawn, "b := a + 1", "", ""):                                                   "l.md:2: the exercise has no wrong answer",
		task(drawn, "b := a + 1", "", wrong("b := 1 + a", "moved", "")):                     "the wrong answer passes",
		task(drawn, "b := a + 1", "", wrong("b := a", "moved", "")):                         `the wrong answer should get "moved", but gets: b[0] is`,
		task(drawn, "b := a + 1", "", wrong("b := a", "b", "A")+wrong("b := -a", "b", "B")): "gets the text of an earlier one",
		task("a := xp.Arange(4)", "b := a + 1", "", usual):                                  "the inputs are the same for every seed",
	} {
		var out strings.Builder
		err := opened(t, folderOf(t, "l.md", "# L\n"+page)).Verify(&out)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(out.String(), "FAIL") {
			t.Errorf("%s\ngot %s%v\nwant %s", page, &out, err, want)
		}
	}
}

func TestGuesses(t *testing.T) {
	for answer, all := range map[string][2][]string{
		"12 B":          {{"12", "12b", "12 Bytes", "12 B."}, {"112", "12 KiB", "B", "1 2", "-12"}},
		"2 KiB":         {{"2048", "2048 B", "2kib", "2"}, {"2 B", "2000"}},
		"[3 3 2]":       {{"3,3,2", "3 3 2"}, {"332", "3 2 3", "3 3"}},
		"Shared":        {{"shared", `"SHARED"`}, {"Modified", "not shared", "1"}},
		"cpu:2":         {{"2", "CPU 2"}, {"gpu:2", "3"}},
		"quickest on 4": {{"4 devices", "four", "on 4 GPUs"}, {"8", "not 4", "4 or 8"}},
		"sizes 1,4,2":   {{"1, 4 and 2", "1 4 2 elements"}, {"1, 4 and 3"}},
		"ring":          {{"ring", "the ring"}, {"tree", "ring or tree"}},
		"race":          {{"a race", "it is a race"}, {"safe", "no race", "a"}},
		"0":             {{"none", "zero ranks"}, {"one", "all"}},
		"3":             {{"3", "3 transfers"}, {"3.5"}},
	} {
		for i, guessed := range all {
			for _, guess := range guessed {
				if guesses(guess, answer) != (i == 0) {
					t.Errorf("%q for %q: right should be %v", guess, answer, i == 0)
				}
			}
		}
	}
}
