package kernel

import "math"

// Neutral is Identity, except that a sum starts from -0, which leaves either zero as it is.
func (r Reduction) Neutral(t DType) Scalar {
	if r != Sum {
		return r.Identity(t)
	}
	zero := math.Copysign(0, -1)
	return Complex(complex(zero, zero)).Cast(t)
}
