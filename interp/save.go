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

// A savedCell is a cell that has succeeded, with what it takes to write it into a script.
type savedCell struct {
	text   string
	uses   []outputUse
	number int
	values uint8 // of its last expression
	shown  uint8 // how many of them; with any, the first is an output
	prints bool  // whether a script can and should print them
}

// An outputUse is _ or Out[n] in a cell's text.
type outputUse struct {
	outline.Span
	number int
}

var outputText = regexp.MustCompile(`^(_|Out\s*\[\s*\d+\s*\])`)

// keepForSave adds a magic to what %save writes.
func (s *Session) keepForSave(text string) {
	s.succeeded = append(s.succeeded, savedCell{text: text, number: s.count})
}

func (r *result) forSave(mentions []effects.Mention) savedCell {
	made := savedCell{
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

// scriptOf writes cells as a script. A script keeps no outputs and shows none, so those that are used get
// names, and those that were shown are printed.
func scriptOf(cells []savedCell) string {
	used, prefix := map[int]bool{}, "out"
	for _, cell := range cells {
		for _, use := range cell.uses {
			used[use.number] = true
		}
	}
	for slices.ContainsFunc(cells, declaresLike(prefix)) {
		prefix += "_"
	}
	name := func(number int) string { return fmt.Sprint(prefix, number) }
	var script strings.Builder
	for _, cell := range cells {
		text := cell.text
		for _, use := range slices.Backward(cell.uses) {
			text = text[:use.Start] + name(use.number) + text[use.End:]
		}
		if cell.shown > 0 {
			text = cell.withOutput(text, name(cell.number), used[cell.number])
		}
		fmt.Fprintf(&script, "\n// In[%d]\n%s\n", cell.number, strings.TrimSpace(text))
	}
	return script.String()
}

// declaresLike returns a test for whether a cell has a name that is the prefix and a number.
func declaresLike(prefix string) func(savedCell) bool {
	like := regexp.MustCompile(`\b` + prefix + `\d+\b`)
	return func(c savedCell) bool { return like.MatchString(c.text) }
}

// withOutput rewrites the last expression so that a script prints its value, and gives it a name if later cells use it.
func (c savedCell) withOutput(text, name string, used bool) string {
	statements := outline.Statements(text)
	last := statements[len(statements)-1]
	expression := last.Of(text)
	naming := name + strings.Repeat(", _", int(c.values)-1) + " := " + expression
	switch {
	case c.prints && (used || c.shown < c.values):
		expression = naming + "; fmt.Println(" + name + ")"
	case c.prints:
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
	if len(s.succeeded) == 0 {
		return errors.New("there is nothing to save: no cell has succeeded since the start or %reset")
	}
	if _, err := os.Stat(path); err == nil && !force && !s.savedBefore(path) {
		return fmt.Errorf("%s exists, and this session did not write it as it is; %%save -f %s replaces it", path, name)
	}
	script := []byte(savedHeading + scriptOf(s.succeeded))
	if err := writeFile(path, script); err != nil {
		return err
	}
	s.saved = append(s.saved, sha256.Sum256(script))
	s.print(fmt.Sprintf("saved %s in %s", display.Counted(len(s.succeeded), "cell"), path))
	return nil
}

func (s *Session) savedBefore(path string) bool {
	old, err := readScript(path)
	return err == nil && (len(old) == 0 || slices.Contains(s.saved, sha256.Sum256(old)))
}
