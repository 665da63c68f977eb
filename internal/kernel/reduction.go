package kernel

// Reduction is a way to combine many values into one. Any and All are Max and Min of Bool.
type Reduction uint8

// The reductions. NaN wins a Min and a Max.
const (
	Sum Reduction = iota
	Prod
	Min
	Max
)
