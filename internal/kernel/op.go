package kernel

// Op is one row of the op table.
type Op struct {
	Name  string
	Arity int
}

// Signature is the dtypes in which an op computes: its operands are cast to In first.
type Signature struct {
	In  [3]DType
	Out DType
}
