package interp

import (
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/internal/topology"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/cursor"
	"github.com/xrepl-go/xrepl/interp/internal/members"
	"github.com/xrepl-go/xrepl/interp/internal/outline"
	"github.com/xrepl-go/xrepl/interp/internal/symbols"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// maxProbeBytes is the longest text before the cursor that is type-checked for a Tab. Beyond it, only the
// session's names are known.
const maxProbeBytes = 256 << 10

// Completion is what may stand at the cursor.
type Completion struct {
	Start      int      // byte offset in the cell of the text that a candidate replaces, up to the cursor
	Candidates []string // sorted, whole words
}

// Complete returns the words that may stand at the cursor, a byte offset in the cell. It goes by static
// types, and runs nothing. A folder ends with a slash.
func (s *Session) Complete(cell string, cursor int) Completion {
	text := cell[:min(max(cursor, 0), len(cell))]
	text, c, isMagic := lastMagic(text)
	if !isMagic {
		return s.completeCode(text)
	}
	operand := text[c.start:]
	m, known := s.findMagic(c.name)
	switch start := len(text) - len(strings.TrimLeftFunc(operand, unicode.IsSpace)); {
	case c.name[0] == '%' && strings.HasSuffix(text, c.name) && operand == "":
		return choose(len(text)-len(c.name), text, s.magicNames())
	case !known:
	case (m.name == "?" || m.name == "%help") && strings.HasPrefix(operand, "%"):
		return choose(start, text, s.magicNames())
	case strings.HasPrefix(m.usage, "[-o FILE]"):
		return s.completeOutput(c)
	case m.operand == codeOperand, m.name == "%help":
		return s.completeCode(c.code().Text)
	case m.operand == switchOperand:
		return choose(start, text, []string{"off", "on"})
	case m.operand == shellOperand:
		return s.completeShell(c)
	case m.name == "%edit":
		return merge(completeArgument(text, c.start), choose(start, text, s.editable()))
	case m.name == "%topology":
		return merge(completeArgument(text, c.start), choose(start, text, topology.Presets()))
	case m.operand == fileOperand:
		return completeArgument(text, c.start)
	}
	return Completion{Start: len(text)}
}

// lastMagic returns the command that a text ends in, if any. In the text that it returns, earlier lines of
// magics are blank.
func lastMagic(text string) (_ string, last command, ok bool) {
	if !magicLine.MatchString(text) {
		return text, last, false
	}
	blanked, starts := []byte(text), outline.LinesOf(text)
	for _, cell := range syntax.Cells("", text) {
		c, isMagic := signed(cell)
		start := starts[cell.Line-1]
		end := start + len(cell.Text)
		switch {
		case !isMagic:
		case end == len(text) && (!strings.HasSuffix(text, "\n") || syntax.Incomplete(cell.Text)):
			c.start, c.source.Text = c.start+start, string(blanked)
			return c.source.Text, c, true
		default:
			blank(blanked[start:end])
		}
	}
	return string(blanked), last, false
}

func (s *Session) magicNames() []string {
	var names []string
	for _, m := range s.magics() {
		if m.name[0] == '%' {
			names = append(names, m.name)
		}
	}
	return names
}

// choose returns the words that go on from a text's end, in the case that was typed if there are any.
func choose(start int, text string, words []string) Completion {
	typed := text[start:]
	matching := func(fold func(string) string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(fold(word), fold(typed)) })
	}
	found := matching(func(word string) string { return word })
	if len(found) == 0 {
		found = matching(strings.ToLower)
	}
	slices.Sort(found)
	return Completion{Start: start, Candidates: slices.Compact(found)}
}

// merge returns the candidates of both if they replace the same text, and else the first that has any.
func merge(a, b Completion) Completion {
	if len(a.Candidates) == 0 {
		return b
	}
	if a.Start == b.Start {
		a.Candidates = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Candidates, b.Candidates))))
	}
	return a
}

// completeShell completes files, and Go where the line may still be a negation.
func (s *Session) completeShell(c command) Completion {
	files := completeArgument(c.source.Text, c.start)
	if len(shell.Scan(c.text)) > 1 && s.checker.Names()[leadingName(c.text)] == nil || c.text == "" {
		return files
	}
	code := s.completeCode(c.source.Text)
	if len(code.Candidates) == 0 {
		return files
	}
	return merge(files, code)
}

func (s *Session) completeCode(text string) Completion {
	site := cursor.At(text)
	var words []string
	switch site.Kind {
	case cursor.Text:
		return completeString(text, site.Start)
	case cursor.ImportPath:
		words = symbols.Paths()
	case cursor.Member:
		words = slices.Collect(maps.Keys(membersOf(s.probe(site, site.Operand))))
	case cursor.Name:
		if fields := s.fieldsOf(site); len(choose(site.Start, text, fields).Candidates) > 0 && site.Start == len(text) {
			words = fields
		} else {
			words = slices.Concat(fields, s.namesAt(site))
		}
	}
	return choose(site.Start, text, words)
}

// probe asks the checker about an operand, or with none about the names at a site. If the rest of the
// cell does not parse, it asks without.
func (s *Session) probe(site cursor.Site, operand string) check.Probe {
	statement := "_ = " + check.ProbeName
	if operand != "" {
		statement = "_ = " + operand + "." + check.ProbeName
	}
	for _, cell := range []string{site.Around(statement), statement} {
		if len(cell) > maxProbeBytes {
			continue
		}
		if probe, ok := s.checker.Probe(cell, check.Outputs{Latest: s.latestOutput()}); ok {
			return probe
		}
	}
	return check.Probe{}
}

func (s *Session) namesAt(site cursor.Site) []string {
	names := slices.Concat(types.Universe.Names(), symbols.Names(), []string{"exit", "quit"})
	names = slices.AppendSeq(names, maps.Keys(s.probe(site, "").Names))
	names = slices.DeleteFunc(slices.AppendSeq(names, maps.Keys(s.checker.Names())), isOutput)
	if len(s.outputs) > 0 {
		names = append(names, "Out")
	}
	for keyword := token.BREAK; keyword.IsKeyword(); keyword++ {
		names = append(names, keyword.String())
	}
	return names
}

// fieldsOf returns the keys of the struct literal that a site is in.
func (s *Session) fieldsOf(site cursor.Site) (names []string) {
	if site.Literal == "" {
		return nil
	}
	if operand := s.probe(site, site.Literal).Operand; operand.IsType() {
		if fields, ok := operand.Type.Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				if members.Visible(field) {
					names = append(names, field.Name())
				}
			}
		}
	}
	return names
}

// membersOf returns what may follow the dot after a probed operand.
func membersOf(probe check.Probe) map[string]types.Object {
	switch operand := probe.Operand; {
	case probe.Package != nil:
		return members.OfPackage(probe.Package)
	case operand.Type != nil:
		return members.OfType(operand.Type, operand.Addressable() || operand.IsType())
	}
	return nil
}
