package display

import (
	"fmt"
	"strconv"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

// Bytes returns an amount of memory as tables show it: "20 B", "1.8 TiB".
func Bytes(n int64) string { return bytesize.Format(n) }

// Counted returns a number and a noun whose plural ends in s: "1 kernel", "3 kernels".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// runsOf joins the neighbours among rising numbers: "0-3", "7".
func runsOf(numbers []int) (runs []string) {
	for i, n := range numbers {
		if i == 0 || numbers[i-1] != n-1 {
			runs = append(runs, strconv.Itoa(n))
		} else if i == len(numbers)-1 || numbers[i+1] != n+1 {
			runs[len(runs)-1] += "-" + strconv.Itoa(n)
		}
	}
	return runs
}
