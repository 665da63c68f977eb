package main

import (
	"fmt"
	"math"
	"strings"
)

// class is what a value is in Go.
type class int

const (
	floatClass class = iota
	integerClass
	maskClass
)

// inGo holds the Go expression of each instruction that a function uses, and the class of its operands.
// A conversion keeps the compiler from fusing a product with a sum.
var inGo = map[string]struct {
	format string
	class  class
}{
	"VADDP#": {"%s + %s", floatClass}, "VSUBP#": {"%s - %s", floatClass},
	"VMULP#": {"float#(%s * %s)", floatClass}, "VDIVP#": {"%s / %s", floatClass},
	"VMINP#": {"choose(%[1]s < %[2]s, %[1]s, %[2]s)", floatClass}, "VMAXP#": {"choose(%[1]s > %[2]s, %[1]s, %[2]s)", floatClass},
	"VFMADD213P#": {"fma#(%s, %s, %s)", floatClass}, "VFNMADD213P#": {"fma#(-%s, %s, %s)", floatClass},
	"VFMSUB213P#": {"fma#(%s, %s, -%s)", floatClass},
	"VCMPP#":      {"%[1]s %[3]s %[2]s", floatClass}, "VPCMPEQ@": {"%s == %s", integerClass},
	"VPADD@": {"%s + %s", integerClass}, "VPSUB@": {"%s - %s", integerClass},
	"VANDPS": {"%s & %s", integerClass}, "VORPS": {"%s | %s", integerClass}, "VXORPS": {"%s ^ %s", integerClass},
	"VPSLL@": {"%s << %s", integerClass}, "VPSRL@": {"%s >> %s", integerClass},
}

// scalarWriter writes a formula as Go statements on one value.
type scalarWriter struct {
	lane  lane
	text  strings.Builder
	names map[*node]string
}

// scalar returns the Go function. It takes and gives the floats of its lanes.
func (f function) scalar() string {
	w, operands := scalarWriter{lane: f.lane, names: map[*node]string{}}, operandNames[:f.op.Arity]
	fmt.Fprintf(&w.text, "func %s(%s float#) float# {\n", f.name, strings.Join(operands, ", "))
	for _, mask := range f.unless {
		fmt.Fprintf(&w.text, "if %s {\nreturn float#(%s(float64(%s)))\n}\n", w.as(maskClass, mask), f.far, strings.Join(operands, "), float64("))
	}
	fmt.Fprintf(&w.text, "return %s\n}\n\n", w.as(floatClass, f.result))
	return strings.ReplaceAll(w.text.String(), "#", fmt.Sprint(f.lane.width()))
}

func (x *node) class() class {
	if x.kind == comparison {
		return maskClass
	}
	return inGo[x.code].class
}

func (w *scalarWriter) as(want class, n *node) string {
	switch {
	case n.kind == constantKind:
		return w.constant(want, n.bits)
	case n.class() == want:
		return w.name(n)
	case want == floatClass:
		return "math.Float#frombits(" + w.name(n) + ")"
	default:
		return "math.Float#bits(" + w.name(n) + ")"
	}
}

func (w *scalarWriter) constant(want class, bits uint64) string {
	v := pick(w.lane, float64(math.Float32frombits(uint32(bits))), math.Float64frombits(bits))
	switch {
	case want == integerClass:
		return fmt.Sprintf("0x%x", bits)
	case math.IsNaN(v) || math.IsInf(v, 0):
		return fmt.Sprintf("math.Float#frombits(0x%x)", bits)
	default:
		return fmt.Sprintf("float#(%x)", v)
	}
}

func (w *scalarWriter) name(n *node) string {
	if n.kind == operandKind {
		return operandNames[n.index]
	}
	if w.names[n] == "" {
		expression := w.expression(n)
		w.names[n] = fmt.Sprint("v", len(w.names))
		fmt.Fprintf(&w.text, "%s := %s\n", w.names[n], expression)
	}
	return w.names[n]
}

func (w *scalarWriter) expression(n *node) string {
	if n.kind == selection {
		return fmt.Sprintf("choose(%s, %s, %s)", w.as(maskClass, n.args[0]), w.as(floatClass, n.args[1]), w.as(floatClass, n.args[2]))
	}
	var args []any
	for _, arg := range n.args {
		args = append(args, w.as(inGo[n.code].class, arg))
	}
	for _, immediate := range n.immediate {
		if n.kind == comparison {
			args = append(args, []string{equal: "==", less: "<", unequal: "!="}[immediate])
		} else {
			args = append(args, fmt.Sprint(immediate))
		}
	}
	return fmt.Sprintf(inGo[n.code].format, args...)
}
