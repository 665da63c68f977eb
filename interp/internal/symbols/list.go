package symbols

import (
	"maps"
	"slices"
	"strings"
)

// Names returns the names that Path knows, in no order.
func Names() []string { return slices.Collect(maps.Keys(paths)) }

// Paths returns the packages that may be imported, sorted.
func Paths() []string {
	list := slices.Collect(maps.Values(paths))
	entries, _ := data.ReadDir("data") // it is embedded
	for _, entry := range entries {
		// The standard library has no dash in its paths; the module's own packages are all among paths.
		if name, ok := strings.CutSuffix(entry.Name(), ".export"); ok && !strings.Contains(name, ".") {
			list = append(list, strings.ReplaceAll(name, "-", "/"))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}
