// Package lessons teaches from Markdown files, whose format is in docs/writing-lessons.md.
//
// [Open] parses a course into lessons and pages (lesson.go has the types). [Course.Teach] gives a session a tutor, which
// shows pages (reading.go) and gives exercises (exercise.go).
//
// A tutor is no front end of its own. It adds magics to a session and watches its cells, so a lesson has all that
// the prompt, a pipe or a notebook has. Every page stands alone, which is what lets a student resume, go back and
// run a notebook's cells in any order.
//
// An answer is the cells that the exercise's names depend on. Package judge runs them again in another process.
// Verify and notebooks go through the same tutor and judge as a student does.
//
// Progress is kept by the names of lessons and the titles of pages, never by their positions. A fault in keeping
// it is a warning, and never stops a lesson.
package lessons
