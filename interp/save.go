package interp

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/interp/internal/effects"
	"github.com/xrepl-go/xrepl/interp/internal/outline"
)

// savedHeading starts each script that %save writes.
const savedHeading = "// Cells of an xrepl session. Run them with xrepl run, or with %run.\n"

// A step is a cell that has succeeded, with what it takes to write it into a script.
type step struct {
	text   string
	uses   []outputUse
	number int
	values uint8 // of its last expression
	shown  uint8 // how many of them; with any, the first is an output
	prints bool  // whether a script can and should print them
}

// An outputUse is _ or Out[n] in a step's text.
type outputUse struct {
	outline.Span
	number int
}

var outputText = regexp.MustCompile(`^(_|Out\s*\[\s*\d+\s*\])`)

func (s *Session) keepStep(text string) { s.steps = append(s.steps, step{text: text, number: s.count}) }

func (r *result) step(mentions []effects.Mention) step {
	made := step{
		text: r.source.Text, number: r.count, values: uint8(len(r.cell.Values)), shown: uint8(len(r.values)),
		prints: r.values != nil && !r.writes() && !hidesFmt(r.checker.Names()) && !hidesFmt(r.cell.Names()),
	}
	for _, mention := range mentions {
		name := mention.Variable.Name()
		if !isOutput(name) || r.checker.Names()[name] != mention.Variable {
			continue
		}
		at := r.checker.Files.Position(mention.Pos)
		use := outputUse{Span: outline.Span{Start: outline.LinesOf(made.text).Offset(at.Line-r.source.Line+1, at.Column)}}
		if at.Filename == r.source.File && use.Start >= 0 {
			use.End = use.Start + len(outputText.FindString(made.text[use.Start:]))
			_, _ = fmt.Sscanf(name, "Out[%d]", &use.number) // nextOutput has written it
			made.uses = append(made.uses, use)
		}
	}
	slices.SortFunc(made.uses, func(a, b outputUse) int { return a.Start - b.Start })
	made.uses = slices.Compact(made.uses)
	return made
}

func hidesFmt(names map[string]types.Object) bool {
	imported, ok := names["fmt"].(*types.PkgName)
	return names["fmt"] != nil && (!ok || imported.Imported().Path() != "fmt")
}

// scriptOf writes steps as a script. A script keeps no outputs and shows none, so those that are used get
// names, and those that were shown are printed.
func scriptOf(steps []step) string {
	used, prefix := map[int]bool{}, "out"
	for _, step := range steps {
		for _, use := range step.uses {
			used[use.number] = true
		}
	}
	for slices.ContainsFunc(steps, declaresLike(prefix)) {
		prefix += "_"
	}
	name := func(number int) string { return fmt.Sprint(prefix, number) }
	var script strings.Builder
	for _, step := range steps {
		text := step.text
		for _, use := range slices.Backward(step.uses) {
			text = text[:use.Start] + name(use.number) + text[use.End:]
		}
		if step.shown > 0 {
			text = step.withOutput(text, name(step.number), used[step.number])
		}
		fmt.Fprintf(&script, "\n// In[%d]\n%s\n", step.number, strings.TrimSpace(text))
	}
	return script.String()
}

// declaresLike returns a test for whether a step has a name that is the prefix and a number.
func declaresLike(prefix string) func(step) bool {
	like := regexp.MustCompile(`\b` + prefix + `\d+\b`)
	return func(s step) bool { return like.MatchString(s.text) }
}

func (s step) withOutput(text, name string, used bool) string {
	statements := outline.Statements(text)
	last := statements[len(statements)-1]
	expression := last.Of(text)
	naming := name + strings.Repeat(", _", int(s.values)-1) + " := " + expression
	switch {
	case s.prints && (used || s.shown < s.values):
		expression = naming + "; fmt.Println(" + name + ")"
	case s.prints:
		expression = "fmt.Println(" + expression + ")"
	case used:
		expression = naming
	}
	return text[:last.Start] + expression + text[last.End:]
}

func (s *Session) save(c command) error {
	name, force := c.forced()
	path := shell.File(name)
	if path == "" {
		return c.needsFile()
	}
	if len(s.steps) == 0 {
		return errors.New("there is nothing to save: no cell has succeeded since the start or %reset")
	}
	if _, err := os.Stat(path); err == nil && !force && !s.savedBefore(path) {
		return fmt.Errorf("%s exists, and this session did not write it as it is; %%save -f %s replaces it", path, name)
	}
	script := []byte(savedHeading + scriptOf(s.steps))
	if err := writeFile(path, script); err != nil {
		return err
	}
	s.saved = append(s.saved, sha256.Sum256(script))
	s.print(fmt.Sprintf("saved %s in %s", display.Counted(len(s.steps), "cell"), path))
	return nil
}

func (s *Session) savedBefore(path string) bool {
	old, err := readScript(path)
	return err == nil && (len(old) == 0 || slices.Contains(s.saved, sha256.Sum256(old)))
}
