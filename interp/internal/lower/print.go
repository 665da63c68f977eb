package lower

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// printer writes a function's steps with their final variables.
type printer struct {
	*function
	variables []int // of each register
	text      strings.Builder
}

// print returns the function's signature and body.
func (f *function) print(parameters []operand) string {
	findLive(f.blocks)
	p := &printer{function: f, variables: share(f.registers, f.blocks, len(parameters))}
	arriving := map[*block][]int{f.blocks[0]: registersIn(list(parameters))}
	for _, b := range f.blocks {
		for _, successor := range b.successors {
			last := b.steps[len(b.steps)-1]
			arriving[successor] = slices.AppendSeq(append(arriving[successor], last.uses...), maps.Keys(last.liveAfter))
		}
	}
	for _, b := range f.blocks {
		if len(b.steps) > 0 {
			fmt.Fprintf(&p.text, "L%d:\n", b.label)
			p.clear(arriving[b], b.liveIn)
			p.steps(b.steps)
		}
	}
	return p.declarations(len(parameters)) + p.text.String() + "}\n"
}

func (p *printer) name(register int) string { return fmt.Sprint("r", p.variables[register]) }

func (p *printer) steps(steps []step) {
	for n, s := range steps {
		if !s.isCopy() || p.variables[s.defs[0]] != p.variables[s.uses[0]] {
			var targets []string
			for _, r := range s.defs {
				targets = append(targets, p.name(r))
			}
			if targets != nil {
				p.text.WriteString(strings.Join(targets, ", ") + " = ")
			}
			p.text.WriteString(registerPattern.ReplaceAllStringFunc(s.text, func(r string) string { return p.name(registersIn(r)[0]) }) + "\n")
		}
		if n < len(steps)-1 {
			p.clear(slices.Concat(s.defs, s.uses), s.liveAfter)
		}
	}
}

// clear zeroes those of the registers that are dead and may hold an array; see retention.go.
func (p *printer) clear(registers []int, live registerSet) {
	if !p.hasArrays {
		return
	}
	done := map[int]bool{}
	for r := range live {
		done[p.variables[r]] = true
	}
	for _, r := range slices.Sorted(slices.Values(registers)) {
		if t := p.registers[r]; !done[p.variables[r]] && !isScalars(t) {
			fmt.Fprintf(&p.text, "%s = %s\n", p.name(r), p.zero(t))
			done[p.variables[r]] = true
		}
	}
}

// isScalars reports whether the type is basic, or holds or points to basic values only.
func isScalars(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return isBasic(t.Elem())
	}
	return isBasic(t)
}

func (p *printer) declarations(parameters int) string {
	in, locals := []string{"fr " + p.typeName(pointerType)}, ""
	declared := map[int]bool{}
	for r, t := range p.registers {
		if r < parameters {
			in = append(in, p.name(r)+" "+p.typeName(t))
		} else if !declared[p.variables[r]] {
			locals += fmt.Sprintf("var %s %s\n", p.name(r), p.typeName(t))
		}
		declared[p.variables[r]] = true
	}
	for _, t := range p.zeros {
		locals += fmt.Sprintf("var %s %s\n", p.zero(t), p.typeName(t))
	}
	var out []string
	for _, t := range p.types.Tuple(p.source.Signature.Results()) {
		out = append(out, p.typeName(t))
	}
	return fmt.Sprintf("(%s) (%s) {\n%s", strings.Join(in, ", "), strings.Join(out, ", "), locals)
}
