package lessons

import (
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestAStudentGoesThroughALesson(t *testing.T) {
	freshState(t)
	s := enrol(t, folderOf(t, "1-a.md", manualLesson(t), "2-b.md", "---\ndevices: dry:16\n---\n# Next\n## P\n~~~go\nxp.NumDevices()\n~~~"))
	s.sees("Lesson 1: Neighbours", "1/3 Blocks", "In [1]: a := xp.Arange(20, xp.Int32) a: int32[20]")
	s.types("%hint").sees("this page is no exercise").types("%back").sees("first page").types("%page 4").sees("from 1 to 3")

	s.types("%lazy on", "%next").sees("How many bytes", "%guess", "!12 B")
	s.types("%next").sees("Guess first").types("12").sees("type %guess")
	s.types("%guess 16").sees("moved 12 B", "Not quite: you guessed 16, and it is 12 B.", "each of the three borders")
	s.types("%page", "%guess 12 bytes").sees("Right: 12 B.")

	s.types("%next").sees("Exercise: Sums", "a: int32[20]", "!a[:-1]")
	s.types("%next").sees("the task asks for s", "%skip").types("%hint").sees("Hint 1 of 1").types("%solution").sees("s := a[1:] + a[:-1]")
	s.types("s := a[1:] + a.Reshard(xp.Replicated())[:-1]").sees("240 B moved", "No device needs all of `a`.")
	s.types("a.Sum()").sees("!Not yet").types("%next").sees("Not yet", "!Lesson 2").types("%page").sees("Let `s` hold")
	s.types("s := a[1:] + a[:-1]").sees(right)
	s.types("%next").sees("1 of 1 solved", "Lesson 2: Next", "]: 16")
}

func TestAMagicTypedAfterAWaitingExampleRuns(t *testing.T) {
	freshState(t)
	s, waiting := &student{t: t}, ""
	s.session = interp.NewSession(interp.Options{Stdout: &s.out, Propose: func(input string) { waiting = input }})
	must(t, opened(t, folderOf(t, "l.md", manualLesson(t))).Teach(s.session))
	s.types(waiting+"%next").sees("a: int32[20]", "%next turns the page", "!error")
	s.types("%next")
	s.types(waiting+"%skip").sees("Exercise: Sums", "!Now try it")
}

func TestThePageBeforeGetsNoResponseOnTheNext(t *testing.T) {
	freshState(t)
	folder := folderOf(t, "l.md", manualLesson(t))
	enrol(t, folder).types("%page 3")
	enrol(t, folder).types("%back").sees("How many bytes", "!To answer the question")
}

func TestAngleBracketsInALessonStayText(t *testing.T) {
	freshState(t)
	enrol(t, folderOf(t, "l.md", "# L\n## P\nPress <Tab> now.\n\n<!-- a note -->")).sees("Press <Tab> now.", "!a note")
}

func TestAnErrorGetsTheTextOfItsWrongAnswer(t *testing.T) {
	freshState(t)
	s := enrol(t, folderOf(t, "l.md", "# L\n"+exerciseOf(drawn, "b := a", "- answer: b")+"### Wrong\n~~~go\nb := a + a[1:]\n~~~\n> do not broadcast\n\nCut both."))
	s.types("b := a[2:] * a").sees("error: In[1]:1: Mul", "Cut both.").types("nope").sees("!Cut both.")
}

func TestHelpAndTabKnowTheMagicsOnlyInALesson(t *testing.T) {
	freshState(t)
	newStudent(t).types("%help").sees("!%hint")
	s := enrol(t).types("%help").sees("%hint", "%solution", "%next", "%skip", "%back", "%retry")
	s.types("?%hint").sees("next hint").types("%soluton").sees("did you mean %solution?")
	if got := s.session.Complete("%so", 3).Candidates; !slices.Equal(got, []string{"%solution"}) {
		t.Errorf("Tab offers %q", got)
	}
}
