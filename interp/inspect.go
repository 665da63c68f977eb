package interp

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/interp/internal/cursor"
	"github.com/xrepl-go/xrepl/interp/internal/manual"
	"github.com/xrepl-go/xrepl/interp/internal/members"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/outline"
	"github.com/xrepl-go/xrepl/interp/internal/symbols"
)

// Inspect returns the signature and documentation of the name at the cursor, a byte offset in the cell, or
// else of the function that is being called there, or "". It runs nothing.
func (s *Session) Inspect(cell string, cursor int) string {
	rest := strings.TrimLeftFunc(cell[min(max(cursor, 0), len(cell)):], isWordRune)
	text, c, isMagic := lastMagic(cell[:len(cell)-len(rest)])
	if m, known := s.findMagic(c.name); isMagic {
		if about, ok := s.findMagic(c.text); ok && m.operand != shellOperand {
			return s.magicPage(about)
		}
		if !known {
			return ""
		}
		if c.text == "" || m.operand != codeOperand && m.operand != shellOperand {
			return s.magicPage(m)
		}
		text = c.code().Text
	}
	return s.inspectCode(text)
}

func (s *Session) inspectCode(text string) string {
	site := cursor.At(text)
	if about := s.pageAt(site, site, text); about != "" || site.Callee == "" || site.Kind == cursor.Nowhere {
		return about
	}
	return s.pageAt(site, cursor.At(site.Callee), site.Callee)
}

// lookUp is ?name.
func (s *Session) lookUp(c command) error {
	name := strings.TrimSpace(strings.Trim(withoutComment(c.text), "?;"))
	if name == "" {
		return s.help(command{})
	}
	if m, ok := s.findMagic(name); ok && s.checker.Names()[name] == nil {
		s.print(s.magicPage(m))
		return nil
	}
	if name[0] == '%' {
		return s.unknownMagic(name)
	}
	site := cursor.At(name)
	if site.Start == 0 || site.Kind == cursor.Member && strings.HasPrefix(name, site.Operand+".") {
		if about := s.pageAt(site, site, name); about != "" {
			s.print(about)
			return nil
		}
	}
	if about := cmp.Or(s.pathPage(strings.Trim(name, `"`)), s.expressionPage(name)); about != "" {
		s.print(about)
		return nil
	}
	if m, ok := s.findMagic("%" + name); ok {
		s.print(s.magicPage(m))
		return nil
	}
	// The checker has the reason, and a suggestion.
	cell, err := s.check(c.code())
	if err != nil {
		return placed{err}
	}
	cell.Discard()
	return fmt.Errorf("%s is not a name or an expression", name)
}

// pageAt describes the name that a text ends in, in the scope of a site.
func (s *Session) pageAt(scope, site cursor.Site, text string) string {
	name := text[site.Start:]
	switch site.Kind {
	case cursor.ImportPath:
		return s.pathPage(name)
	case cursor.Member:
		probe := s.probe(scope, site.Operand)
		if member := membersOf(probe)[name]; member != nil {
			return s.objectPage(member, probe.Operand.Type)
		}
	case cursor.Name:
		if token.IsKeyword(name) {
			return page(name, "A keyword of Go. See https://go.dev/ref/spec")
		}
		if name == "_" {
			name = s.latestOutput()
		}
		if object := cmp.Or(s.probe(scope, "").Names[name], s.checker.Names()[name], types.Universe.Lookup(name)); object != nil {
			return s.objectPage(object, nil)
		}
		if path, ok := symbols.Path(name); ok {
			return s.pathPage(path)
		}
	}
	return ""
}

func (s *Session) expressionPage(expression string) string {
	operand := s.probe(cursor.Site{}, "("+expression+")").Operand
	if operand.Type == nil || operand.Type == types.Typ[types.Invalid] {
		return ""
	}
	return expression + ": " + types.TypeString(operand.Type, notation.Qualifier)
}

func (s *Session) pathPage(path string) string {
	if !slices.Contains(symbols.Paths(), path) {
		return ""
	}
	pkg, err := s.checker.Package(path)
	if err != nil {
		return ""
	}
	names := slices.Sorted(maps.Keys(members.OfPackage(pkg)))
	return page(fmt.Sprintf("package %s // import %q", notation.Qualifier(pkg), path), s.flow(manual.Open(path).Page("")), s.listing("Names", names))
}

// objectPage describes an object; if it is a member, one of the given type.
func (s *Session) objectPage(object types.Object, of types.Type) string {
	own := object.Pkg() != nil && object.Pkg().Path() == "main"
	var docs manual.Package
	if object.Pkg() == nil {
		docs = manual.Open("builtin")
	} else if !own {
		docs = manual.Open(object.Pkg().Path())
	}
	name, signature, more := manualName(object), signatureOf(object, docs), ""
	switch object := object.(type) {
	case *types.PkgName:
		return s.pathPage(object.Imported().Path())
	case *types.Var:
		if owner := namedOf(of); object.IsField() && owner != nil {
			name = owner.Obj().Name() + "." + name
		} else if s.checker.Names()[name] == object {
			more = s.arrayLine(object)
		}
	case *types.TypeName:
		methods := members.OfType(object.Type(), true)
		maps.DeleteFunc(methods, func(_ string, member types.Object) bool { _, field := member.(*types.Var); return field })
		more = s.listing("Methods", slices.Sorted(maps.Keys(methods)))
		if code := s.definitions[name].code; own && s.checker.Names()[name] == object && !strings.HasPrefix(code, "type (") {
			signature = cmp.Or(code, signature)
		}
	}
	switch {
	case !own:
		return page(signature, s.flow(docs.Page(name)), more)
	case of != nil || s.checker.Names()[name] == object:
		return page(signature, s.flow(outline.Prose(s.definitions[name].comment)), more)
	}
	return page(signature, more)
}

// arrayLine returns the dtype, shape and layout of the array in a variable, if it has one.
func (s *Session) arrayLine(variable types.Object) string {
	array := arrayIn(s.linker.Value(variable))
	if array == nil {
		return ""
	}
	shot := stateOf(array)
	return fmt.Sprintf("%s%v  %s  %s", shot.DType, shot.Shape, shot.Layout, display.Bytes(shot.Bytes))
}
