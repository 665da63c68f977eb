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
func (f *function) print(parameters int) string {
	p := &printer{function: f, variables: share(f.registers, f.blocks, parameters)}
	for _, b := range f.blocks {
		for n := range b.steps {
			b.steps[n].rename(p.variables)
		}
	}
	findLive(f.blocks)
	arriving := map[*block][]int{f.blocks[0]: slices.Clone(p.variables[:parameters])}
	for _, b := range f.blocks {
		for _, to := range b.successors {
			arriving[to] = append(arriving[to], b.steps[len(b.steps)-1].uses...)
			for _, sibling := range b.successors {
				arriving[to] = slices.AppendSeq(arriving[to], maps.Keys(sibling.liveIn))
			}
		}
	}
	for _, b := range f.blocks {
		if len(b.steps) > 0 {
			fmt.Fprintf(&p.text, "L%d:\n%s", b.label, p.clear(arriving[b], b.liveIn))
			p.steps(b)
		}
	}
	return strings.ReplaceAll(p.declarations(parameters)+p.text.String(), "$", "r") + "}\n"
}

func (p *printer) name(register int) string { return fmt.Sprint("$", p.variables[register]) }

func (p *printer) steps(b *block) {
	clears := make([]string, len(b.steps))
	b.walkBack(func(n int, liveAfter registerSet) {
		if n < len(b.steps)-1 {
			clears[n] = p.clear(slices.Concat(b.steps[n].defs, b.steps[n].uses), liveAfter)
		}
	})
	for n, s := range b.steps {
		var targets []string
		for _, r := range s.defs {
			targets = append(targets, p.name(r))
		}
		if targets == nil {
			fmt.Fprintln(&p.text, s.text)
		} else if !s.isCopy() || s.defs[0] != s.uses[0] {
			fmt.Fprintln(&p.text, strings.Join(targets, ", "), "=", s.text)
		}
		p.text.WriteString(clears[n])
	}
}

// clear returns statements that zero those of the registers that are dead and may hold an array; see retention.go.
func (p *printer) clear(registers []int, live registerSet) (statements string) {
	if !p.hasArrays {
		return ""
	}
	slices.Sort(registers)
	for _, r := range slices.Compact(registers) {
		if t := p.registers[r]; !live[r] && !isScalars(t) {
			statements += fmt.Sprintf("%s = %s\n", p.name(r), p.zero(t))
		}
	}
	return statements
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
