package interp

import (
	"errors"
	"go/types"
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/effects"
	"github.com/xrepl-go/xrepl/interp/internal/lower"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/persist"
	"github.com/xrepl-go/xrepl/xarray"
)

// errReset ends the goroutines that run at %reset.
var errReset = errors.New("the session has been reset")

// workspace is all that %reset forgets.
type workspace struct {
	checker     *check.Checker
	linker      *lower.Linker
	spares      *spares
	outputs     []*output               // oldest first
	arrayNames  map[string]types.Object // the variables that can hold an array
	writes      []effects.Write         // of functions, to names
	definitions map[string]definition   // by "Name" or "Type.Method"
	typeSources persist.TypeSources     // for %checkpoint
	succeeded   []savedCell             // what %save writes
	usedMain    *types.Func             // see noteUseOfMain
}

func (s *Session) newWorkspace() {
	checker := check.New()
	s.workspace = workspace{
		checker: checker, linker: lower.NewLinker(checker, s.machine, s.library), spares: newSpares(),
		arrayNames: map[string]types.Object{}, definitions: map[string]definition{},
	}
}

func (s *Session) reset(command) error {
	s.machine.Stop(errReset)
	s.library.Tasks().Forget()
	s.library.SetArgs(s.library.Args())
	s.newWorkspace()
	s.launches.failed.Store(nil)
	if s.lazy {
		s.keepForSave("%lazy on")
	}
	if s.launches.checked.Load() {
		s.keepForSave("%check on")
	}
	return xarray.Try(xarray.Collect)
}

func (s *Session) who(command) error {
	var rows []string
	for _, name := range slices.Sorted(maps.Keys(s.checker.Names())) {
		if !isOutput(name) {
			rows = append(rows, name+"\t"+s.summary(s.checker.Names()[name]))
		}
	}
	if rows == nil {
		rows = []string{"no names yet"}
	}
	s.printColumns(rows)
	return nil
}

func (s *Session) summary(object types.Object) string {
	switch object := object.(type) {
	case *types.PkgName:
		return "package " + object.Imported().Path()
	case *types.TypeName:
		return "type " + types.TypeString(object.Type().Underlying(), notation.Qualifier)
	case *types.Const:
		return "const " + object.Val().String()
	case *types.Var:
		if array := arrayIn(s.linker.Value(object)); array != nil {
			return footprint(array)
		}
	}
	return types.TypeString(object.Type(), notation.Qualifier)
}
