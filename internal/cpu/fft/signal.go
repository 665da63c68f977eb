package fft

// run is count values of a signal, from first at steps of stride, which lie in a tile at steps of pitch.
type run struct{ first, stride, count, pitch int }

// below returns the part of a run that lies before an index.
func (r run) below(end int) run {
	r.count = min(r.count, max(0, end-r.first+r.stride-1)/r.stride)
	return r
}

// Signal is a sequence of values that reads and writes as complex128.
type Signal interface {
	read(tile []complex128, r run)
	write(tile []complex128, r run)
}

// Complex is a signal of complex values.
type Complex[T complex64 | complex128] []T

func (s Complex[T]) read(tile []complex128, r run) {
	for i := range r.count {
		tile[i*r.pitch] = complex128(s[r.first+i*r.stride])
	}
}

func (s Complex[T]) write(tile []complex128, r run) {
	for i := range r.count {
		s[r.first+i*r.stride] = T(tile[i*r.pitch])
	}
}

// Real is a signal of real values. It drops the imaginary parts of what is written.
type Real[T float32 | float64] []T

func (s Real[T]) read(tile []complex128, r run) {
	for i := range r.count {
		tile[i*r.pitch] = complex(float64(s[r.first+i*r.stride]), 0)
	}
}

func (s Real[T]) write(tile []complex128, r run) {
	for i := range r.count {
		s[r.first+i*r.stride] = T(real(tile[i*r.pitch]))
	}
}

// Halves is the spectra of real lines of length N, of which only the first N/2+1 values are stored.
// It serves where Inner is 1, so that no run leaves its line.
type Halves struct {
	Stored Signal
	N      int
}

// cut returns the stored part of a run, and the mirror image of the rest.
func (h Halves) cut(r run) (stored, mirrored run) {
	start := r.first / h.N * (h.N/2 + 1)
	r.first %= h.N
	stored = r.below(h.N/2 + 1)
	mirrored = run{start + h.N - r.first - stored.count*r.stride, -r.stride, r.count - stored.count, r.pitch}
	stored.first += start
	return stored, mirrored
}

func (h Halves) read(tile []complex128, r run) {
	stored, mirrored := h.cut(r)
	if h.Stored.read(tile, stored); mirrored.count > 0 {
		h.Stored.read(tile[stored.count*r.pitch:], mirrored)
	}
	for i := stored.count; i < r.count; i++ {
		tile[i*r.pitch] = conj(tile[i*r.pitch])
	}
}

func (h Halves) write(tile []complex128, r run) {
	stored, _ := h.cut(r)
	for i, k := 0, r.first%h.N; i < stored.count; i, k = i+1, k+r.stride {
		if k == 0 || 2*k == h.N { // its own mirror image, and so real but for rounding
			tile[i*r.pitch] = complex(real(tile[i*r.pitch]), 0)
		}
	}
	h.Stored.write(tile, stored)
}

// line is one line of a signal, followed by zeros. Each value passes through adjust, if there is one.
type line struct {
	Signal
	start, stride, n int
	adjust           func(j int, z complex128) complex128
}

func (l line) within(r run) run {
	return run{l.start + r.first*l.stride, r.stride * l.stride, r.count, r.pitch}
}

func (l line) apply(tile []complex128, r run) {
	for i := 0; i < r.count && l.adjust != nil; i++ {
		tile[i*r.pitch] = l.adjust(r.first+i*r.stride, tile[i*r.pitch])
	}
}

func (l line) read(tile []complex128, r run) {
	present := r.below(l.n)
	if present.count > 0 {
		l.Signal.read(tile, l.within(present))
	}
	l.apply(tile, present)
	for i := present.count; i < r.count; i++ {
		tile[i*r.pitch] = 0
	}
}

func (l line) write(tile []complex128, r run) {
	if r = r.below(l.n); r.count > 0 {
		l.apply(tile, r)
		l.Signal.write(tile, l.within(r))
	}
}
