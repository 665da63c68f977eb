package kernel

import (
	"fmt"
	"slices"
	"strings"
)

// Op is one row of the op table.
type Op struct {
	Name  string
	NumPy string // the function whose values and dtypes it has
	Doc   string // completes a sentence that starts with the name; the operands are x and y
	Arity int
	// Internal rows serve other operations, and have no generated function in package xarray.
	Internal bool
	// Compares marks Eq to Ge, which compare an Int64 with a Uint64 exactly.
	Compares bool
	// ULPs is how far the float results of two devices may differ, in units in the last place.
	// At zero they agree in every bit, NaNs aside.
	ULPs int
	// ComplexULPs is ULPs for complex operands. The unit of a complex result is that of its larger part.
	ComplexULPs int

	rule    rule
	bodies  []body // the first that accepts a signature computes it
	forBool string // what to use, where Bool is refused
}

// Signature is the dtypes in which an op computes: its operands are cast to In first.
type Signature struct {
	In  [3]DType
	Out DType
}

var table []*Op

func define(op Op) *Op {
	op.Arity = op.bodies[0].arity
	table = append(table, &op)
	return &op
}

// Ops returns the rows of the table, by name.
func Ops() []*Op {
	return slices.SortedFunc(slices.Values(table), func(a, b *Op) int { return strings.Compare(a.Name, b.Name) })
}

// String returns the op's name.
func (op *Op) String() string { return op.Name }

// Resolve returns the signature in which op computes operands of those dtypes.
// Its error reads well after the op's name: "is not defined for float32".
func (op *Op) Resolve(operands ...DType) (Signature, error) {
	if len(operands) != op.Arity {
		return Signature{}, fmt.Errorf("takes %d operands, not %d", op.Arity, len(operands))
	}
	var given [3]DType
	copy(given[:], operands)
	in := op.rule(given)
	clear(in[op.Arity:])
	b := op.body(in)
	if b == nil {
		return Signature{}, op.refusal(given)
	}
	return Signature{In: in, Out: b.result(in)}, nil
}

// Signatures returns every signature that Resolve can give.
func (op *Op) Signatures() []Signature {
	var all []Signature
	var extend func(operands []DType)
	extend = func(operands []DType) {
		if len(operands) < op.Arity {
			for t := range NumDTypes {
				extend(append(operands, t))
			}
		} else if sig, err := op.Resolve(operands...); err == nil && !slices.Contains(all, sig) {
			all = append(all, sig)
		}
	}
	extend(nil)
	return all
}

// Loop returns the row's Go function for a signature, and the dtypes that it really takes and gives.
// They may be wider than the signature's: the caller converts before and after.
func (op *Op) Loop(sig Signature) (Loop, Signature) {
	b := op.body(sig.In)
	return b.loop, b.Signature
}

// Eval applies the row's Go function to one element of each operand, after casting them to sig.In.
func (op *Op) Eval(sig Signature, args ...Scalar) Scalar {
	loop, wide := op.Loop(sig)
	v := [4]Scalar{3: {Type: wide.Out}}
	for i, arg := range args {
		v[i] = arg.Cast(sig.In[i]).Cast(wide.In[i])
	}
	loop(1, v[3].pointer(), v[0].pointer(), v[1].pointer(), v[2].pointer())
	return v[3].Cast(sig.Out)
}

func (op *Op) body(in [3]DType) *body {
	for i := range op.bodies {
		if op.bodies[i].accepts(in) {
			return &op.bodies[i]
		}
	}
	return nil
}

func (op *Op) refusal(given [3]DType) error {
	var names []string
	for _, t := range given[:op.Arity] {
		names = append(names, t.String())
	}
	list, common := strings.Join(slices.Compact(names), " and "), promoted(given)
	switch {
	case common == Bool && op.forBool != "":
		return fmt.Errorf("is not defined for bool; use %s", op.forBool)
	case !slices.Contains(given[:op.Arity], common):
		return fmt.Errorf("is not defined for %s, which promote to %s", list, common)
	default:
		return fmt.Errorf("is not defined for %s", list)
	}
}
