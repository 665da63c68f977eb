package interp

import (
	"cmp"
	"fmt"
	"go/doc/comment"
	"go/types"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/xrepl-go/xrepl/interp/internal/manual"
	"github.com/xrepl-go/xrepl/interp/internal/members"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
)

// signatureOf returns an object's declaration as its own package has it, without what is private.
func signatureOf(object types.Object, docs manual.Package) string {
	relative := func(pkg *types.Package) string {
		if pkg == object.Pkg() {
			return ""
		}
		return notation.Qualifier(pkg)
	}
	switch object := object.(type) {
	case *types.Func:
		receiver := ""
		if r := object.Signature().Recv(); r != nil {
			receiver = "(" + strings.TrimSpace(r.Name()+" "+types.TypeString(r.Type(), relative)) + ") "
		}
		return "func " + receiver + object.Name() + strings.TrimPrefix(types.TypeString(object.Type(), relative), "func")
	case *types.Const:
		return types.ObjectString(object, relative) + " = " + object.Val().String()
	case *types.TypeName:
		if fields, ok := object.Type().Underlying().(*types.Struct); ok && !object.IsAlias() {
			return "type " + types.TypeString(object.Type(), relative) + " struct" + visibleFields(fields, relative, func(field string) string {
				return docs.Comment(object.Name() + "." + field)
			})
		}
	}
	return types.ObjectString(object, relative)
}

func visibleFields(fields *types.Struct, relative types.Qualifier, remarkOn func(field string) string) string {
	var lines strings.Builder
	columns := tabwriter.NewWriter(&lines, 0, 0, 1, ' ', 0)
	for field := range fields.Fields() {
		if !members.Visible(field) {
			continue
		}
		fmt.Fprintf(columns, "%s%s\t%s", pageIndent, field.Name(), types.TypeString(field.Type(), relative))
		if remark := remarkOn(field.Name()); remark != "" && !strings.Contains(remark, "\n") {
			fmt.Fprint(columns, "\t// ", remark)
		}
		fmt.Fprintln(columns)
	}
	_ = columns.Flush() // a strings.Builder does not fail
	if lines.Len() == 0 {
		return ""
	}
	return " {\n" + lines.String() + "}"
}

// listing returns names in lines that fit a page, or "" for none.
func (s *Session) listing(label string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return s.flow(label + ": " + strings.Join(names, " "))
}

// flow fills the paragraphs of a doc comment to the width of a page.
func (s *Session) flow(text string) string {
	parser := comment.Parser{LookupSym: func(_, _ string) bool { return true }}
	width := max(min(cmp.Or(s.style().Width, pageWidth), pageWidth)-len(pageIndent), minPageWidth)
	printer := comment.Printer{TextWidth: width, TextCodePrefix: pageIndent}
	return strings.TrimRight(string(printer.Text(parser.Parse(text))), "\n")
}

const (
	pageWidth    = 100
	minPageWidth = 20
	pageIndent   = "    "
)

// page returns a signature with paragraphs under it.
func page(signature string, paragraphs ...string) string {
	paragraphs = slices.DeleteFunc(paragraphs, func(paragraph string) bool { return paragraph == "" })
	lines := []string{signature}
	for line := range strings.Lines(strings.Join(paragraphs, "\n\n")) {
		lines = append(lines, strings.TrimRight(pageIndent+line, " \n"))
	}
	return strings.Join(lines, "\n")
}
