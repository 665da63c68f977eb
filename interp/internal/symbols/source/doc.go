// Package source holds xrepl's versions of the standard packages that are generic throughout. A
// compiled program cannot instantiate a function, so these are interpreted. They import each other
// by their standard paths, and their tests hold them against the standard ones.
package source

import "embed"

// Files has a folder for each package.
//
//go:embed cmp maps slices
var Files embed.FS
