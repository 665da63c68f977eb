package bytesize

import (
	"math"
	"strings"
	"testing"
)

func TestFormatUsesBinaryUnits(t *testing.T) {
	for n, want := range map[int64]string{
		0: "0 B", 20: "20 B", 1023: "1023 B", 1024: "1 KiB", 1536: "1.5 KiB", 1<<20 - 1: "1 MiB", 64 << 20: "64 MiB",
		2e12: "1.8 TiB", math.MaxInt64: "8 EiB", -2048: "-2 KiB", math.MinInt64: "-8 EiB",
	} {
		if got := Format(n); got != want {
			t.Errorf("Format(%d) = %q, want %q", n, got, want)
		}
	}
}

func TestParseReadsSizesAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]int64{
		"4096": 4096, "64MiB": 64 << 20, "1.5gib": 3 << 29, "2 GB": 2e9, " 20 B ": 20, "8g": 8 << 30, "512Mi": 512 << 20,
		".5KiB": 512, "1.kb": 1000, "0": 0, "010": 10, "1.001kB": 1001, "9223372036854775807": math.MaxInt64,
	} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("Parse(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestParseRefusesWhatIsNoSize(t *testing.T) {
	for text, want := range map[string]string{
		"": "not a size", "MiB": "not a size", "-1": "not a size", "1,5GiB": "not a size", "64 bananas": "not a size",
		"NaN": "not a size", "5iB": "not a size", "8EiB": "too large", "9223372036854775808": "too large",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): error %v, want %q", text, err, want)
		}
	}
}
