package lower

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// printer writes a function's steps with their final variables.
type printer struct {
	*function
	variables []int          // of each register
	slots     map[string]int // by the names of the variables
	text      strings.Builder
}

// print completes f.out.
func (f *function) print(parameters int) {
	p := &printer{function: f, variables: share(f.registers, f.blocks, parameters)}
	for _, b := range f.blocks {
		for n := range b.steps {
			b.steps[n].rename(p.variables)
		}
	}
	findLive(f.blocks)
	p.number()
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
	for r := range parameters {
		f.out.Parameters = append(f.out.Parameters, p.slots[p.name(r)])
	}
	f.out.Text = strings.ReplaceAll(p.declarations()+p.text.String(), "$", "r")
}

func (p *printer) name(register int) string { return fmt.Sprint("$", p.variables[register]) }

func (p *printer) steps(b *block) {
	clears := make([]string, len(b.steps))
	b.walkBack(func(n int, liveAfter registerSet) {
		if n < len(b.steps)-1 && b.steps[n+1].text != "return" {
			clears[n] = p.clear(slices.Concat(b.steps[n].defs, b.steps[n].uses), liveAfter)
		}
	})
	for n, s := range b.steps {
		var targets []string
		for _, r := range s.defs {
			targets = append(targets, p.name(r))
		}
		if s.operation != nil {
			fmt.Fprintln(&p.text, "op =", len(p.out.Operations))
			p.out.Operations = append(p.out.Operations, s.operation.build(p.slot))
			p.out.Lines = append(p.out.Lines, s.operation.line)
		} else if targets == nil {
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
		if t := p.registers[r]; !live[r] && (!isScalars(t) || p.collects && !isBasic(t)) {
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

// number gives the variables their slots. The constants follow, since clear may yet add some.
func (p *printer) number() {
	p.out.Slots = []run.Slot{run.OperationSlot: {Type: intType}, run.FrameSlot: {Type: pointerType}}
	p.slots = map[string]int{"op": run.OperationSlot, frame.text: run.FrameSlot}
	for r, t := range p.registers {
		if _, ok := p.slots[p.name(r)]; !ok {
			p.slots[p.name(r)] = len(p.out.Slots)
			p.out.Slots = append(p.out.Slots, run.Slot{Type: t})
		}
	}
}

func (p *printer) slot(o operand) int {
	n, _ := strconv.Atoi(o.text[1:])
	switch o.text[0] {
	case '$':
		return p.slots[p.name(n)]
	case 'k':
		return len(p.slots) + n
	}
	return p.slots[o.text]
}

func (p *printer) declarations() string {
	names := make([]string, len(p.slots)+len(p.constants))
	for name, slot := range p.slots {
		names[slot] = name
	}
	for n, constant := range p.constants {
		names[len(p.slots)+n] = fmt.Sprint("k", n)
		p.out.Slots = append(p.out.Slots, run.Slot{Type: constant.Type(), Constant: constant})
	}
	var text strings.Builder
	for n, slot := range p.out.Slots {
		fmt.Fprintln(&text, "var", names[n], p.typeName(slot.Type))
	}
	return text.String()
}
