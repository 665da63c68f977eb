package intmath

import "math/bits"

// CeilDiv returns how many parts of size d it takes to hold n things. n is not negative, and d is positive.
func CeilDiv(n, d int) int { return (n + d - 1) / d }

// RoundUp returns the least multiple of d that is not below n.
func RoundUp(n, d int) int { return CeilDiv(n, d) * d }

// MulDiv returns n·part/whole, rounded down, and the remainder. The product may need 128 bits.
// None of the three is negative, and part is no more than whole.
func MulDiv(n, part, whole int) (quotient, remainder int) {
	high, low := bits.Mul64(uint64(n), uint64(part))
	q, r := bits.Div64(high, low, uint64(whole))
	return int(q), int(r)
}

// GCD returns the greatest common divisor of two numbers that are not negative.
func GCD(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Counting returns 0 to n-1.
func Counting(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
