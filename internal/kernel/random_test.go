package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// The answers are those published with Random123 for philox4x32 with 10 rounds.
func TestPhiloxGivesTheKnownAnswers(t *testing.T) {
	for _, c := range []struct{ key, low, high, wantLow, wantHigh uint64 }{
		{0, 0, 0, 0xe169c58d_6627e8d5, 0x9b00dbd8_bc57ac4c},
		{math.MaxUint64, math.MaxUint64, math.MaxUint64, 0x41c83b0e_408f276d, 0x6d5451fd_a20bc7c6},
		{0x299f31d0_a4093822, 0x85a308d3_243f6a88, 0x03707344_13198a2e, 0x94fdcceb_d16cfe09, 0x24126ea1_5001e420},
	} {
		if low, high := philox128(c.key, c.low, c.high); low != c.wantLow || high != c.wantHigh {
			t.Errorf("key %#x gives %#x %#x, want %#x %#x", c.key, low, high, c.wantLow, c.wantHigh)
		}
	}
}

func TestRandBelowScalesAll128Bits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for counter := range uint64(2000) {
		key, bound := random.Uint64(), random.Uint64()>>(counter%4*20)
		low, high := philox128(key, counter, 0)
		want := new(big.Int).SetUint64(high)
		want.Lsh(want, 64).Or(want, new(big.Int).SetUint64(low)).Mul(want, new(big.Int).SetUint64(bound)).Rsh(want, 128)
		if got := randBelow(key, counter, bound); got != want.Uint64() {
			t.Fatalf("below %d: got %d, want %d", bound, got, want)
		}
	}
}

func TestPermuteIsABijection(t *testing.T) {
	sizes := []int64{1023, 1024, 1025, 4097, 65_536, 65_537, 100_003}
	for n := range int64(70) {
		sizes = append(sizes, n)
	}
	for _, n := range sizes {
		seen := make([]bool, n)
		for i := range n {
			image := Permuted(uint64(n), i, n)
			if image < 0 || image >= n || seen[image] {
				t.Fatalf("of %d, %d goes to %d, which is outside or taken", n, i, image)
			}
			seen[image] = true
		}
	}
}

func TestPermuteTakesAnyIndexAndLength(t *testing.T) {
	values := []int64{math.MinInt64, -1, 0, 1, 2, 1 << 32, 1<<62 + 1, math.MaxInt64 - 1, math.MaxInt64}
	for _, n := range values {
		for _, i := range values {
			image := Permuted(7, i, n)
			if inside := 0 <= i && i < n; inside && (image < 0 || image >= n) || !inside && image != i {
				t.Errorf("of %d, %d goes to %d", n, i, image)
			}
		}
	}
}

// expectUniform fails if Pearson's statistic lies more than five deviations from its mean.
func expectUniform(t *testing.T, what string, n int64, counts []int) {
	t.Helper()
	total, statistic := 0, 0.0
	for _, count := range counts {
		total += count
	}
	mean, freedom := float64(total)/float64(len(counts)), float64(len(counts)-1)
	for _, count := range counts {
		statistic += (float64(count) - mean) * (float64(count) - mean) / mean
	}
	if z := (statistic - freedom) / math.Sqrt(2*freedom); math.Abs(z) > 5 {
		t.Errorf("of %d, %s: chi-square is %.0f with %.0f degrees of freedom", n, what, statistic, freedom)
	}
}

func TestPermuteIsUniformOverConsecutiveKeys(t *testing.T) {
	const keys = 100_000
	for _, n := range []int64{1025, 2048, 4097} {
		first := make([]int, n)
		// The partners share the row or the column of index 0, which is where a Feistel network is weakest.
		gaps := map[int64][]int{1: make([]int, n), 64: make([]int, n), 128: make([]int, n)}
		for key := range uint64(keys) {
			image := Permuted(key, 0, n)
			first[image]++
			for partner, counts := range gaps {
				counts[(Permuted(key, partner, n)-image+n)%n]++
			}
		}
		expectUniform(t, "the image of 0", n, first)
		for _, counts := range gaps {
			expectUniform(t, "the distance between two images", n, counts[1:])
		}
	}
}

func TestPermuteUnderOneKeyLooksRandom(t *testing.T) {
	const cells, samples = 32, 60_000
	for _, n := range []int64{1<<20 + 1, 1 << 28, 3e12} {
		for key := range uint64(2) {
			placed, adjacent, lowBits := make([]int, cells*cells), make([]int, cells*cells), make([]int, cells*cells)
			for k := range int64(samples) {
				i := k * n / samples
				placed[i*cells/n*cells+Permuted(key, i, n)*cells/n]++
				a, b := Permuted(key, 2*k, n), Permuted(key, 2*k+1, n)
				adjacent[a*cells/n*cells+b*cells/n]++
				lowBits[a%cells*cells+b%cells]++
			}
			expectUniform(t, "position against value", n, placed)
			expectUniform(t, "adjacent values", n, adjacent)
			expectUniform(t, "the low bits of adjacent values", n, lowBits)
		}
	}
}
