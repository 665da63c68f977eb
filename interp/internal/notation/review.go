package notation

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// maxFindings bounds the work on code that is wrong all over.
const maxFindings = 20

// A survey is one look over a checked file. Its findings have no file set.
type survey struct {
	facts
	findings  []types.Error
	truncated Truncated
}

func (s *survey) report(at token.Pos, format string, args ...any) {
	s.findings = append(s.findings, types.Error{Pos: at, Msg: fmt.Sprintf(format, args...)})
}

func (s *survey) walk(file *ast.File, visit func(ast.Node)) {
	for node := range ast.Preorder(file) {
		if visit(node); len(s.findings) >= maxFindings {
			return
		}
	}
}

// Review returns the faults of a file that Rewrite no longer changes: those of the checker, which it is
// given and words in the user's notation, and its own findings.
func Review(file *ast.File, info *types.Info, faults []types.Error) []types.Error {
	s := &survey{facts: facts{info}}
	s.walk(file, func(node ast.Node) {
		s.reviewCall(node)
		s.reviewHabit(node)
	})
	faults = s.withoutConsequences(faults)
	for i, fault := range faults[:min(len(faults), maxFindings)] {
		faults[i].Msg = s.reword(file, fault)
	}
	return s.blameKernels(file, append(faults, s.findings...))
}

// reword returns the message of a fault in the user's notation, with a remedy if there is one.
func (s *survey) reword(file *ast.File, fault types.Error) string {
	message := respell(fault.Msg, statementAt(file, fault.Pos))
	if remedy := reading(fault.Msg); remedy != "" {
		return message + remedy
	}
	if hint := s.signatureHint(file, fault); hint != "" {
		headline, _, _ := strings.Cut(message, "\n\thave (") // the signature takes the place of Go's lists of types
		return headline + hint
	}
	return message
}

// withoutConsequences drops the checker's faults that only follow from a finding or from another fault. Notation
// with a bad operand is left as it is, and so makes faults of its own, which would hide the cause.
func (s *survey) withoutConsequences(faults []types.Error) []types.Error {
	if s.findings != nil || slices.ContainsFunc(faults, isUndefined) {
		faults = slices.DeleteFunc(faults, s.isConsequence)
	}
	if slices.ContainsFunc(faults, func(fault types.Error) bool { return !isPowerLeft(fault) }) {
		faults = slices.DeleteFunc(faults, isPowerLeft)
	}
	return faults
}

// isConsequence is asked only if there is a finding or an undefined name.
func (s *survey) isConsequence(fault types.Error) bool {
	switch {
	case strings.Contains(fault.Msg, "undefined: "+syntax.Sugar),
		slices.ContainsFunc(s.findings, func(finding types.Error) bool { return finding.Pos == fault.Pos }):
		return true
	case isUndefined(fault):
		return false
	}
	return s.findings != nil || strings.HasPrefix(fault.Msg, "invalid operation") && strings.Contains(fault.Msg, "xarray.Array")
}

func isPowerLeft(fault types.Error) bool {
	return strings.HasPrefix(fault.Msg, "undefined: "+syntax.Sugar+".Power")
}

func isUndefined(fault types.Error) bool {
	return strings.HasPrefix(fault.Msg, "undefined: ") && !strings.Contains(fault.Msg, syntax.Sugar) ||
		strings.Contains(fault.Msg, " undefined (") || strings.Contains(fault.Msg, " has no value: ")
}

// statementAt returns the innermost statement around a position, or else the file.
func statementAt(file *ast.File, pos token.Pos) ast.Node {
	var found ast.Node = file
	for node := range ast.Preorder(file) {
		// The statements that use a cell's variables lie within their declarations, and come after them.
		if _, ok := node.(ast.Stmt); ok && node.Pos() <= pos && pos < node.End() {
			if assignment, ok := node.(*ast.AssignStmt); !ok || assignment.TokPos.IsValid() {
				found = node
			}
		}
	}
	return found
}

var wantsNumber = regexp.MustCompile(`\*xarray\.Array\) (?:as|to type) (float|int|bool)|mismatched types (float|int|bool)\d* and \*xarray\.Array`)

// reading returns the remedy for a fault in which an array stands where Go wants a number.
func reading(message string) string {
	if found := wantsNumber.FindStringSubmatch(message); found != nil {
		kind := found[1] + found[2]
		return "; read an array of one element with ." + strings.ToUpper(kind[:1]) + kind[1:] + "()"
	}
	return ""
}

func (s *survey) typeName(e ast.Expr) string {
	return types.TypeString(types.Default(s.valueType(e)), func(p *types.Package) string { return strings.TrimPrefix(p.Name(), "main") })
}
