package kernel

// Scalar is one element.
type Scalar struct {
	Type DType
	Bits [2]uint64 // its bytes as they lie in memory, little-endian; the rest are zero
}
