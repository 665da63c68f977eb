package fft

// maxRadix is the largest prime that gets a pass of its own, whose cost grows with its square.
const maxRadix = 61

// radices returns the passes of a length, and whether it has no prime factor beyond maxRadix.
func radices(n int) (factors []int, ok bool) {
	for ; n%4 == 0; n /= 4 {
		factors = append(factors, 4)
	}
	for radix := 2; radix <= maxRadix; radix++ {
		for ; n%radix == 0; n /= radix {
			factors = append(factors, radix)
		}
	}
	return factors, n == 1
}

// stockham transforms lines whose length has only small factors.
type stockham struct {
	radices []int
	roots   []complex128
}

func newStockham(n int) *stockham {
	s := &stockham{roots: make([]complex128, n)}
	s.radices, _ = radices(n)
	for k := range s.roots {
		s.roots[k] = root(k, n)
	}
	return s
}

func (s *stockham) room() int { return len(s.roots) }

func (s *stockham) transform(x, spare []complex128, lanes int) (result, other []complex128) {
	p := pass{roots: s.roots, groups: len(s.roots), run: lanes, step: 1}
	for _, radix := range s.radices {
		p.groups /= radix
		p.x, p.y, p.radix = x, spare, radix
		for g := range p.groups {
			switch radix {
			case 2:
				p.two(g)
			case 3:
				p.three(g)
			case 4:
				p.four(g)
			case 5:
				p.five(g)
			default:
				p.odd(g)
			}
		}
		x, spare, p.run, p.step = spare, x, p.run*radix, p.step*radix
	}
	return x, spare
}

// pass takes x, of shape [radix, groups, run], to y, of shape [groups, radix, run].
type pass struct {
	x, y, roots        []complex128
	radix, groups, run int
	step               int // through the roots, from one group to the next
}

func (p *pass) in(g, j int) []complex128  { return p.x[(j*p.groups+g)*p.run:][:p.run] }
func (p *pass) out(g, k int) []complex128 { return p.y[(g*p.radix+k)*p.run:][:p.run] }
func (p *pass) twiddle(g, k int) complex128 {
	return p.roots[g*k*p.step]
}

func (p *pass) two(g int) {
	x0, x1, y0, y1, w := p.in(g, 0), p.in(g, 1), p.out(g, 0), p.out(g, 1), p.twiddle(g, 1)
	for i, a := range x0 {
		y0[i], y1[i] = a+x1[i], (a-x1[i])*w
	}
}

func (p *pass) three(g int) {
	const sin = 0.86602540378443864676 // of a third of a turn
	x0, x1, x2, y0, y1, y2 := p.in(g, 0), p.in(g, 1), p.in(g, 2), p.out(g, 0), p.out(g, 1), p.out(g, 2)
	w1, w2 := p.twiddle(g, 1), p.twiddle(g, 2)
	for i, a := range x0 {
		sum := x1[i] + x2[i]
		even, odd := a-scaled(sum, 0.5), turned(scaled(x1[i]-x2[i], sin))
		y0[i], y1[i], y2[i] = a+sum, (even+odd)*w1, (even-odd)*w2
	}
}

func (p *pass) four(g int) {
	x0 := p.in(g, 0)
	n := len(x0) // slicing to it removes the loop's bounds checks
	x1, x2, x3 := p.in(g, 1)[:n], p.in(g, 2)[:n], p.in(g, 3)[:n]
	y0, y1, y2, y3 := p.out(g, 0)[:n], p.out(g, 1)[:n], p.out(g, 2)[:n], p.out(g, 3)[:n]
	if g == 0 {
		for i, a := range x0 {
			s, d, t, e := a+x2[i], a-x2[i], x1[i]+x3[i], turned(x1[i]-x3[i])
			y0[i], y1[i], y2[i], y3[i] = s+t, d+e, s-t, d-e
		}
		return
	}
	w1, w2, w3 := p.twiddle(g, 1), p.twiddle(g, 2), p.twiddle(g, 3)
	for i, a := range x0 {
		s, d, t, e := a+x2[i], a-x2[i], x1[i]+x3[i], turned(x1[i]-x3[i])
		y0[i] = s + t
		y2[i] = (s - t) * w2
		y1[i] = (d + e) * w1
		y3[i] = (d - e) * w3
	}
}

func (p *pass) five(g int) {
	const ( // of one and two fifths of a turn
		cos1, sin1 = 0.30901699437494742410, 0.95105651629515357212
		cos2, sin2 = -0.80901699437494742410, 0.58778525229247312917
	)
	x0, x1, x2, x3, x4 := p.in(g, 0), p.in(g, 1), p.in(g, 2), p.in(g, 3), p.in(g, 4)
	y0, y1, y2, y3, y4 := p.out(g, 0), p.out(g, 1), p.out(g, 2), p.out(g, 3), p.out(g, 4)
	w1, w2, w3, w4 := p.twiddle(g, 1), p.twiddle(g, 2), p.twiddle(g, 3), p.twiddle(g, 4)
	for i, a := range x0 {
		s1, d1, s2, d2 := x1[i]+x4[i], x1[i]-x4[i], x2[i]+x3[i], x2[i]-x3[i]
		y0[i] = a + s1 + s2
		even, odd := a+scaled(s1, cos1)+scaled(s2, cos2), turned(scaled(d1, sin1)+scaled(d2, sin2))
		y1[i], y4[i] = (even+odd)*w1, (even-odd)*w4
		even, odd = a+scaled(s1, cos2)+scaled(s2, cos1), turned(scaled(d1, sin2)-scaled(d2, sin1))
		y2[i], y3[i] = (even+odd)*w2, (even-odd)*w3
	}
}

// odd pairs the inputs j and radix-j, whose roots are conjugates, and the outputs likewise.
func (p *pass) odd(g int) {
	x0, y0, half := p.in(g, 0), p.out(g, 0), p.radix/2
	copy(y0, x0)
	for j := 1; j <= half; j++ {
		sums, differences := p.in(g, j), p.in(g, p.radix-j)
		for i, a := range sums {
			sums[i], differences[i] = a+differences[i], a-differences[i]
			y0[i] += sums[i]
		}
	}
	for k := 1; k <= half; k++ {
		even, odd := p.out(g, k), p.out(g, p.radix-k)
		copy(even, x0)
		clear(odd)
		for j := 1; j <= half; j++ {
			w, differences := p.roots[j*k%p.radix*p.groups*p.step], p.in(g, p.radix-j)
			for i, sum := range p.in(g, j) {
				even[i] += scaled(sum, real(w))
				odd[i] -= scaled(differences[i], imag(w))
			}
		}
		up, down := p.twiddle(g, k), p.twiddle(g, p.radix-k)
		for i, e := range even {
			even[i], odd[i] = (e+turned(odd[i]))*up, (e-turned(odd[i]))*down
		}
	}
}
