package devicetest

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const (
	casePoints      = 2001 // enough for every pair of a real dtype's edges, and some ordinary values
	casesPerProgram = 8
)

// opCase is an op in one signature, or without an op a cast.
type opCase struct {
	op     *kernel.Op
	sig    kernel.Signature
	inputs []*array
}

func testOps(r *rig) {
	var cases []opCase
	type key struct {
		in    [3]kernel.DType
		arity int
	}
	inputs := map[key][]*array{}
	for _, op := range kernel.Ops() {
		for _, sig := range op.Signatures() {
			k := key{sig.In, op.Arity}
			if inputs[k] == nil {
				inputs[k] = r.caseInputs(sig.In[:op.Arity], edges)
			}
			cases = append(cases, opCase{op, sig, inputs[k]})
		}
	}
	r.checkCases(cases)
}

func testCasts(r *rig) {
	var cases []opCase
	for from := range kernel.NumDTypes {
		inputs := r.caseInputs([]kernel.DType{from}, castEdges)
		for to := range kernel.NumDTypes {
			cases = append(cases, opCase{sig: kernel.Signature{In: [3]kernel.DType{from}, Out: to}, inputs: inputs})
		}
	}
	r.checkCases(cases)
}

// caseInputs holds all combinations of special values, or as many random ones as fit, and then ordinary values.
func (r *rig) caseInputs(types []kernel.DType, special func(kernel.DType) []kernel.Scalar) []*array {
	const room = casePoints - 200
	combinations := 1
	for _, t := range types {
		combinations *= len(special(t))
	}
	var inputs []*array
	period := 1
	for _, t := range types {
		values := special(t)
		inputs = append(inputs, r.generate(t, casePoints, func(i int) kernel.Scalar {
			switch {
			case i >= min(combinations, room):
				return r.ordinary(t)
			case combinations > room:
				return pick(r, values...)
			default:
				return values[i/period%len(values)]
			}
		}))
		period *= len(values)
	}
	return inputs
}

func (r *rig) checkCases(cases []opCase) {
	var batches [][]opCase
	var trials []*trial
	for t := range kernel.NumDTypes {
		alike := slices.DeleteFunc(slices.Clone(cases), func(c opCase) bool { return c.sig.Out != t })
		for batch := range slices.Chunk(alike, casesPerProgram) {
			batches, trials = append(batches, batch), append(trials, r.batchTrial(batch))
		}
	}
	r.compile(trials)
	for i, t := range trials {
		r.devices[0].Launch(&t.launch)
		got := r.download(t.output)
		for row, c := range batches[i] {
			r.checkCase(c, got[row*casePoints*c.sig.Out.Size():])
		}
	}
}

// batchTrial computes cases with one result dtype in one program. Row i of its output selects case i.
func (r *rig) batchTrial(batch []opCase) *trial {
	t := batch[0].sig.Out
	output := r.upload(0, t, make([]byte, len(batch)*casePoints*t.Size()))
	box := device.Box{Shape: []int{len(batch), casePoints}, Operands: []device.Access{output.access(0, casePoints, 1)}}
	var b kernel.Builder
	var value kernel.Ref
	for row, c := range batch {
		var args []kernel.Ref
		for _, input := range c.inputs {
			args, box.Operands = append(args, b.Load(input.dtype)), append(box.Operands, input.access(0, 0, 1))
		}
		var result kernel.Ref
		if c.op == nil {
			result = b.Cast(args[0], t)
		} else {
			result = b.Apply(c.op, c.sig, args...)
		}
		if row > 0 {
			box.Operands = append(box.Operands, device.Access{Offset: -row, Strides: []int{1, 0}})
			result = apply(&b, kernel.Where, b.Position(), value, result)
		}
		value = result
	}
	return r.newTrial(fmt.Sprint(batch), b.Store(value), box)
}

func (r *rig) checkCase(c opCase, results []byte) {
	args := make([]kernel.Scalar, len(c.inputs))
	for i, faults := 0, 0; i < casePoints && faults < 3; i++ {
		for k, input := range c.inputs {
			args[k] = input.at(i)
		}
		got := kernel.ScalarAt(results, c.sig.Out, i)
		var want kernel.Scalar
		if c.op == nil {
			want = args[0].Cast(c.sig.Out)
		} else {
			want = c.op.Eval(c.sig, args...)
		}
		if !Same(got, want) && (c.op == nil || !Agree(c.op, args, got, want)) {
			r.Errorf("%v of %v is %v, want %v", c, args, got, want)
			faults++
		}
	}
}

func (c opCase) String() string {
	if c.op == nil {
		return fmt.Sprintf("cast from %v to %v", c.sig.In[0], c.sig.Out)
	}
	return fmt.Sprintf("%v%v", c.op, c.sig.In[:c.op.Arity])
}

// testParams mixes scalars of every size in one launch, and changes them between launches of one program.
func testParams(r *rig) {
	var b kernel.Builder
	sum := b.Load(kernel.Complex128)
	for t := range kernel.NumDTypes {
		sum = apply(&b, kernel.Add, sum, b.Param(t))
	}
	p := b.Store(sum)
	var trials []*trial
	for range 4 {
		t := r.newTrial("scalars of every dtype", p, r.box(p, []int{37}, 0, plain))
		for dtype := range kernel.NumDTypes {
			t.launch.Scalars = append(t.launch.Scalars, r.ordinary(dtype))
		}
		trials = append(trials, t)
	}
	for _, dtype := range sizedTypes {
		var b kernel.Builder
		p := b.Store(b.Param(dtype))
		t := r.newTrial(fmt.Sprint("filling ", dtype), p, r.box(p, []int{5003}, 0, shifted))
		t.launch.Scalars = []kernel.Scalar{r.ordinary(dtype)}
		trials = append(trials, t)
	}
	r.check(trials...)
}

// testCompile holds that numbers and sizes are no part of a kernel.
func testCompile(r *rig) {
	for round := range 3 {
		var b kernel.Builder
		p := b.Store(apply(&b, kernel.Xor, b.Load(kernel.Uint16), b.Param(kernel.Uint16)))
		t := r.newTrial("xor", p, r.box(p, []int{4096 + 64*round}, 0, plain))
		t.launch.Scalars = []kernel.Scalar{kernel.Int(int64(round)).Cast(kernel.Uint16)}
		compiled, err := r.devices[0].Compile(&t.launch)
		r.must(err)
		if round > 0 && compiled != 0 {
			r.Errorf("round %d compiled %d kernels, want none", round, compiled)
		}
		r.check(t)
	}
}
