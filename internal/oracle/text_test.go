package oracle

import (
	"fmt"
	"strings"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// String returns the program as Go.
func (r *run) String() string {
	var b strings.Builder
	for i, s := range r.steps {
		var names []string
		if i < len(r.trace) {
			for _, result := range r.trace[i].Results {
				if result.Variable != nil {
					names = append(names, spell(*result.Variable))
				}
			}
		}
		b.WriteString("\t")
		if len(names) > 0 {
			b.WriteString(strings.Join(names, ", ") + " := ")
		}
		b.WriteString(s.String() + "\n")
	}
	return b.String()
}

func (s step) String() string {
	switch {
	case s.method:
		return fmt.Sprintf("%s.%s(%s)", spell(s.args[0]), s.name, spellAll(s.args[1:]))
	case s.name[0] >= 'a':
		return fmt.Sprintf("%s(%s)", s.name, spellAll(s.args))
	}
	return fmt.Sprintf("xp.%s(%s)", s.name, spellAll(s.args))
}

func spellAll[T any](args []T) string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = spell(arg)
	}
	return strings.Join(texts, ", ")
}

var constants = map[any]string{xp.KeepDims: "xp.KeepDims", xp.Whole: "xp.Whole", xp.BFloat16: "xp.BFloat16"}

func spell(arg any) string {
	switch arg := arg.(type) {
	case nil:
		return "nil"
	case variable:
		return fmt.Sprint("v", int(arg))
	case []variable:
		return "[]*xp.Array{" + spellAll(arg) + "}"
	case like:
		return "xp.Like(" + spell(variable(arg)) + ")"
	case source:
		return arg.text
	case xp.Range:
		return fmt.Sprintf("xp.R(%d, %d, %d)", arg.Start, arg.Stop, arg.Step)
	case int, xp.DType:
		if name, ok := constants[arg]; ok {
			return name
		}
		if t, ok := arg.(xp.DType); ok {
			return "xp." + strings.ToUpper(t.String()[:1]) + t.String()[1:]
		}
	case float64, uint64:
		return fmt.Sprintf("%T(%v)", arg, arg)
	}
	return fmt.Sprintf("%#v", arg)
}
