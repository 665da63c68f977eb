package snapshot

// Coarse is an array cut into equal cells, of which the last on each axis may be smaller. A complex number counts as its magnitude.
type Coarse struct {
	Pitch  []int // the elements of a cell, on each axis
	Counts []int // the cells, on each axis

	Means []float64 // of a matrix's cells, in row-major order

	// Of a vector's cells. A NaN wins both extremes, and the finite ones are +Inf and -Inf where there are none.
	Least, Greatest             []float64
	LeastFinite, GreatestFinite []float64
}
