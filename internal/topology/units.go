package topology

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A quantity is a kind of figure in a file.
type quantity struct {
	what, advice string
	least, most  float64
	scale        func(unit string) float64 // zero if the unit is none of its own
}

var (
	seconds    = quantity{"a time", "500 ns, 2 us or 0.1 ms, up to 10 s", 0, 10, secondsIn}
	bandwidth  = quantity{"a bandwidth", "25 GB/s or 2 TiB/s in bytes, or 400 Gb/s in bits, from 1 kB/s to 1000 PB/s", 1e3, 1e18, bytesIn}
	arithmetic = quantity{"a speed of arithmetic", "50 TFLOP/s or 800 GFLOPS, from 1 kFLOP/s to 1000 PFLOP/s", 1e3, 1e18, operationsIn}
)

func (q quantity) parse(text string) (float64, error) {
	text = strings.TrimSpace(text)
	unit := strings.TrimLeft(text, "0123456789.eE+-")
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	scale := q.scale(strings.ReplaceAll(unit, " ", ""))
	if amount := number * scale; err == nil && (scale != 0 || text == "0") && q.least <= amount && amount <= q.most {
		return amount, nil
	}
	return 0, fmt.Errorf("%.40q is not %s; write one such as %s", text, q.what, q.advice)
}

func secondsIn(unit string) float64 {
	at := slices.Index([]string{"s", "ms", "us", "ns"}, strings.NewReplacer("µ", "u", "μ", "u").Replace(strings.ToLower(unit)))
	if at < 0 {
		return 0
	}
	return math.Pow10(-3 * at)
}

// cutPrefix splits a unit in lower case after its prefix, and returns the power of 1000 which that stands for.
func cutPrefix(unit string) (power float64, rest string) {
	if at := strings.IndexAny("kmgtp", unit[:min(1, len(unit))]); at >= 0 {
		return float64(at + 1), unit[1:]
	}
	return 0, unit
}

// bytesIn refuses "gb/s" and "GBPS", whose letter case does not tell bits from bytes.
func bytesIn(unit string) float64 {
	lower, base := strings.ToLower(unit), 1000.0
	power, rest := cutPrefix(lower)
	if after, binary := strings.CutPrefix(rest, "i"); binary {
		base, rest = 1024, after
	}
	switch scale := math.Pow(base, power); {
	case rest == "bit/s" || rest == "bits/s":
		return scale / 8
	case rest == "byte/s" || rest == "bytes/s":
		return scale
	case rest != "b/s" && rest != "bps", unit == lower, strings.HasSuffix(unit, "BPS"):
		return 0
	case strings.Contains(unit, "B"):
		return scale
	default:
		return scale / 8
	}
}

func operationsIn(unit string) float64 {
	power, rest := cutPrefix(strings.ToLower(unit))
	if rest != "flop/s" && rest != "flops" && rest != "flops/s" {
		return 0
	}
	return math.Pow(1000, power)
}

// Rate writes an amount for each second, such as "4.2 TB/s" for the unit "B".
func Rate(amount float64, unit string) string {
	return scaled(amount, "", "k", "M", "G", "T", "P") + unit + "/s"
}

// Time writes a number of seconds, such as "2 µs".
func Time(seconds float64) string { return scaled(seconds*1e9, "n", "µ", "m", "") + "s" }

// scaled writes three digits of an amount of the first prefix, with the prefix that suits it.
func scaled(amount float64, prefixes ...string) string {
	for ; amount >= 999.5 && len(prefixes) > 1; prefixes = prefixes[1:] {
		amount /= 1000
	}
	if amount >= 999.5 {
		return fmt.Sprintf("%.0f %s", amount, prefixes[0])
	}
	return fmt.Sprintf("%.3g %s", amount, prefixes[0])
}
