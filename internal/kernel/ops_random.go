package kernel

import "math/bits"

// The rows of counter-based randomness. They give the same bits on every device.
var (
	Philox = define(Op{
		Name: "Philox", Doc: "returns 64 random bits for key x and counter y", Internal: true,
		rule:   integersAs(Uint64, Uint64),
		bodies: []body{dyadic(philox, "xr_philox($x, $y).low")},
	})
	RandBelow = define(Op{
		Name: "RandBelow", Doc: "returns a uniform integer below z for key x and counter y", Internal: true,
		rule:   integersAs(Uint64, Uint64, Uint64),
		bodies: []body{triadic(randBelow, "xr_rand_below($x, $y, $z)")},
	})
	Permute = define(Op{
		Name: "Permute", Doc: "returns the image of y under key x's permutation of [0, z), or y itself if it lies outside",
		Internal: true, rule: integersAs(Uint64, Int64, Int64),
		bodies: []body{triadic(Permuted, "xr_permute($x, $y, $z)")},
	})
)

// The constants of Philox4x32: Salmon and others, "Parallel random numbers: as easy as 1, 2, 3".
const (
	philoxM0, philoxM1 = 0xD2511F53, 0xCD9E8D57
	philoxW0, philoxW1 = 0x9E3779B9, 0xBB67AE85
)

// philox128 is Philox4x32-10. Each uint64 holds two of its words, the first in the low half.
func philox128(key, counterLow, counterHigh uint64) (low, high uint64) {
	k0, k1 := uint32(key), uint32(key>>32)
	c0, c1, c2, c3 := uint32(counterLow), uint32(counterLow>>32), uint32(counterHigh), uint32(counterHigh>>32)
	for range 10 {
		p0, p1 := uint64(c0)*philoxM0, uint64(c2)*philoxM1
		c0, c1, c2, c3 = uint32(p1>>32)^c1^k0, uint32(p1), uint32(p0>>32)^c3^k1, uint32(p0)
		k0, k1 = k0+philoxW0, k1+philoxW1
	}
	return uint64(c1)<<32 | uint64(c0), uint64(c3)<<32 | uint64(c2)
}

func philox(key, counter uint64) uint64 {
	low, _ := philox128(key, counter, 0)
	return low
}

// randBelow scales a fraction of 128 bits, so that no value is favoured by more than one part in 2^64.
func randBelow(key, counter, bound uint64) uint64 {
	low, high := philox128(key, counter, 0)
	spill, _ := bits.Mul64(low, bound)
	whole, fraction := bits.Mul64(high, bound)
	_, carry := bits.Add64(fraction, spill, 0)
	return whole + carry
}

// Permuted is the op Permute for one number.
//
// It is a Feistel network on a grid of rows by 2^width columns that just covers n, and is nearly square.
// Less than one row lies beyond n, so only about one index in √n has to walk its cycle.
func Permuted(key uint64, i, n int64) int64 {
	if i < 0 || i >= n || n == 1 {
		return i
	}
	key = (key ^ key>>30) * 0xBF58476D1CE4E5B9
	key = (key ^ key>>27) * 0x94D049BB133111EB
	key ^= key >> 31
	width := uint(bits.Len64(uint64(n-1))+1) / 2
	rows := uint32((n-1)>>width) + 1
	row, column := uint32(i>>width), uint32(i&(1<<width-1))
	for {
		k0, k1 := uint32(key), uint32(key>>32)
		for range 4 {
			row += uint32(uint64(scramble(column+k0, k1)) * uint64(rows) >> 32)
			row = min(row, row-rows)
			column ^= scramble(row+k1, k0) >> ((32 - width) & 31)
			k0, k1 = k0+philoxW0, k1+philoxW1
		}
		if i = int64(row)<<width | int64(column); i < n {
			return i
		}
	}
}

// scramble is the round function of Permuted. Its high bits are the good ones.
func scramble(x, key uint32) uint32 {
	p := uint64(x) * philoxM0
	return (uint32(p>>32) ^ uint32(p) ^ key) * philoxM1
}
