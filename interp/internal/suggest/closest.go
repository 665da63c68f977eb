package suggest

import (
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/intmath"
)

// maxLength is the longest name that gets a suggestion, which bounds the work.
const maxLength = 64

// Closest returns the candidate that a wrong name most likely stands for, or "".
func Closest(name string, candidates []string) string {
	if len(name) > maxLength {
		return ""
	}
	wanted := fold(name)
	best, least := "", min(len(wanted)/3, 2)+1
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		if d := distance(wanted, fold(candidate)); d < least && candidate != name {
			best, least = candidate, d
		}
	}
	return best
}

// fold takes away what differs between Python's way to write a name and Go's.
func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// distance counts the bytes to insert, delete, replace or swap with a neighbour.
func distance(a, b string) int {
	before, above, row := make([]int, len(b)+1), make([]int, len(b)+1), intmath.Counting(len(b)+1)
	for i := range len(a) {
		before, above, row = above, row, before
		row[0] = i + 1
		for j := range len(b) {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
