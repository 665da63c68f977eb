package launch

import "testing"

func TestPartsGetWindowsOfTheirOwnOnlyWithinTheWholesChanges(t *testing.T) {
	writing := func(start, stop int) footprint[spans] {
		return footprint[spans]{writes: spans{{Start: start, Stop: stop}}}
	}
	for name, c := range map[string]struct {
		parts []footprint[spans]
		want  bool
	}{
		"side by side":     {[]footprint[spans]{writing(10, 12), writing(12, 19)}, true},
		"overlapping":      {[]footprint[spans]{writing(10, 13), writing(12, 20)}, false},
		"beyond the whole": {[]footprint[spans]{writing(10, 12), writing(12, 21)}, false},
	} {
		if got := divides(c.parts, writing(10, 20)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
