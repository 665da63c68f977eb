package intmath

// CeilDiv returns how many parts of size d it takes to hold n things. n is not negative, and d is positive.
func CeilDiv(n, d int) int { return (n + d - 1) / d }

// RoundUp returns the least multiple of d that is not below n.
func RoundUp(n, d int) int { return CeilDiv(n, d) * d }
