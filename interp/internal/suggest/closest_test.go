package suggest

import "testing"

func TestClosestForgivesCaseAndSlipsInProportionToLength(t *testing.T) {
	candidates := []string{"x", "Sum", "Shuffle", "AsType", "total", "totals"}
	for name, want := range map[string]string{
		"X": "x", "y": "", "sum": "Sum", "Smu": "Sum", "Sun": "Sum", "Sin": "", "as_type": "AsType",
		"Shufle": "Shuffle", "Shufel": "Shuffle", "Sh": "", "totl": "total", "Totals": "totals", "": "",
	} {
		if got := Closest(name, candidates); got != want {
			t.Errorf("Closest(%q) = %q, want %q", name, got, want)
		}
	}
}
