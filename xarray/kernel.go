package xarray

import (
	"github.com/xrepl-go/xrepl/internal/algo/launch"
	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// Map applies a Go function to each element, with broadcasting: Map(func(x, y float32) float32 {...}, a, b).
// Each array has the dtype of its parameter, and a number is converted to its parameter's type.
//
// The function is a kernel: xrepl compiles it for the devices. It may use package math, and numbers, bools and functions
// from around it, which are read at the call. In a compiled program it may use functions only, and its source must be at hand.
//
// Map fuses with the operations around it, unless the function can fault or may loop for long: then it runs at once.
func Map(f any, args ...any) *Array {
	result, err := launch.Map(f, arguments("Map", args))
	check("Map", err)
	return (*Array)(result)
}

// For calls f(i, args...) for each i in [0, n), in parallel. f is a kernel, as for [Map]. It takes an array
// as a flat row-major slice of the dtype's Go type, with global indices, and a number as itself.
// A launch that fails leaves its arrays as they were.
func For(n int, f any, args ...any) {
	check("For", launch.Run(gokernel.For, gokernel.Grid{League: n, Size: 1}, f, arguments("For", args)))
}

// Teams calls f(team, args...) in each of p.League * p.Size threads, and is otherwise as [For].
// The threads of a team run on one device, share scratch memory, and can wait for each other.
func Teams(p Policy, f any, args ...any) {
	check("Teams", launch.Run(gokernel.Teams, gokernel.Grid(p), f, arguments("Teams", args)))
}

// Policy says how many threads Teams launches. Its limits are the same on every device.
type Policy struct {
	League  int // teams
	Size    int // threads in a team, from 1 to 1024
	Scratch int // bytes of scratch memory for each team, up to 48 KiB
}
