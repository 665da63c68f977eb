package persist

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"reflect"

	"github.com/xrepl-go/xrepl/internal/checkpoint"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/lower"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
	"github.com/xrepl-go/xrepl/interp/internal/values"
)

// Program is the pieces of a checkpoint, as one cell.
type Program struct {
	*check.Pieces
	Linked  []*lower.Program // one for each unit
	checker *check.Checker
	file    string
	mayKeep map[string]typeSource     // see keepable
	bound   []map[string]types.Object // by each piece; a function is its latest declaration
	objects []types.Object            // all that were ever in bound
}

func newProgram(checker *check.Checker, file string) *Program {
	return &Program{Pieces: checker.Pieces(), checker: checker, file: file}
}

// Link checks and links a checkpoint's program. The result must be released, and if it fails also discarded. As in any
// cell, the session's other functions will see a variable or a function that is declared again with its old type.
// With keepTypes, types that the session has just so are not declared again; that fails if a method has another signature.
func (s Session) Link(stored *checkpoint.Program, file string, keepTypes bool) (*Program, error) {
	p := newProgram(s.Checker, file+":")
	if keepTypes {
		p.mayKeep = s.keepable(stored)
	}
	return p, p.addAll(stored, s.Linker)
}

func (p *Program) addAll(stored *checkpoint.Program, linker *lower.Linker) error {
	named := map[int][]string{}
	for name, piece := range stored.Names {
		named[piece] = append(named[piece], name)
	}
	for i, piece := range stored.Pieces {
		if err := p.add(piece, named[i]); err != nil {
			return err
		}
		// A type must be linked before a later piece adds a method to it.
		for _, unit := range p.Units[len(p.Linked):] {
			linked, err := linker.Link(unit)
			if err != nil {
				return err
			}
			p.Linked = append(p.Linked, linked)
		}
	}
	names := map[string]types.Object{}
	for name, piece := range stored.Names {
		var err error
		if names[name], err = p.lookup(piece, name); err != nil {
			return err
		}
		if names[name] == p.checker.Names()[name] { // a type that stays
			delete(names, name)
		}
	}
	p.Bind(names)
	return nil
}

func (p *Program) lookup(piece int, name string) (types.Object, error) {
	if piece < 0 || piece >= len(p.bound) || p.bound[piece][name] == nil || !token.IsIdentifier(name) {
		return nil, fmt.Errorf("piece %d does not declare %.80q", piece, name)
	}
	return p.bound[piece][name], nil
}

// add checks the next piece, which is to give the session some names.
func (p *Program) add(piece checkpoint.Piece, names []string) (err error) {
	piece, kept := p.withoutUnchanged(piece, names)
	scope := map[string]types.Object{}
	maps.Copy(scope, kept)
	for _, name := range names {
		switch old := p.checker.Names()[name]; old.(type) {
		case *types.Var, *types.Func:
			scope[name] = old
		}
	}
	for name, path := range piece.Imports {
		pkg, err := p.checker.Package(path)
		if err != nil {
			return fmt.Errorf("package %.80q: %w", path, err)
		}
		scope[name] = types.NewPkgName(token.NoPos, nil, name, pkg)
	}
	for name, from := range piece.Uses {
		if scope[name], err = p.lookup(from, name); err != nil {
			return err
		}
	}
	bound, err := p.Add(syntax.Cell{Text: piece.Code, File: p.file + piece.Label, Line: 1}, scope)
	if err != nil {
		return err
	}
	for name, object := range bound {
		p.objects = append(p.objects, object)
		_, function := object.(*types.Func)
		if from, used := piece.Uses[name]; used && function {
			p.bound[from][name] = object
		}
	}
	maps.Copy(bound, kept)
	p.bound = append(p.bound, bound)
	return nil
}

// Fill gives the variables their values, once the program has been linked and has run.
func (s Session) Fill(p *Program, stored *checkpoint.Contents) error {
	known := values.Known{Types: map[int]reflect.Type{}, Funcs: map[int]reflect.Value{}, Arrays: stored.Arrays}
	declared := map[int]reflect.Value{}
	for i, bound := range p.bound {
		for name, object := range bound {
			if _, ok := object.(*types.Var); !ok {
				continue
			}
			switch declared[i] = s.Linker.Value(object); {
			case name == typeVariable && declared[i].Kind() == reflect.Pointer:
				known.Types[i] = declared[i].Type().Elem()
			case name == typeVariable:
				known.Types[i], _ = reflect.TypeAssert[reflect.Type](declared[i])
			case name == funcVariable:
				known.Funcs[i] = declared[i]
			}
		}
	}
	var variables []reflect.Value
	for _, piece := range stored.Variables {
		if !declared[piece].IsValid() {
			return fmt.Errorf("piece %d declares no variable", piece)
		}
		variables = append(variables, declared[piece])
	}
	return values.Decode(stored.Values, variables, known)
}

// Release lets go of the program's objects that have no name. Code that uses them still has them.
func (s Session) Release(p *Program) {
	for _, object := range p.objects {
		if s.Checker.Names()[object.Name()] != object {
			s.Linker.Forget(object)
		}
	}
}
