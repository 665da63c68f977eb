package render

import (
	_ "embed"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
)

// warpSource comes before the source of every routine.
//
//go:embed warp.cu
var warpSource string

// RoutineThreads is the size of every routine's blocks.
const RoutineThreads = 256

// Unit is the source of a routine's kernels, in a form that is cheap to compare.
type Unit struct {
	files   [2]*string
	prelude string
}

// Source returns the unit's CUDA C.
func (u Unit) Source() string {
	source := warpSource + u.prelude
	for _, file := range u.files {
		if file != nil {
			source += *file
		}
	}
	return source
}

// Recipe says how to carry out a routine: put Upload at the start of the scratch, or zero all of it,
// and then start each step.
type Recipe struct {
	Unit    Unit
	Scratch int64
	Spans   []device.Span // that the steps touch, the scratch included
	Upload  []byte
	Zero    bool
	Steps   []Step
}

// Step is one start of a routine's kernel.
type Step struct {
	Kernel   string
	Blocks   int
	Argument []byte
}

// Routine returns the recipe of a routine whose scratch lies at an address.
func Routine(r device.Routine, scratch device.Buffer) (Recipe, error) {
	switch r := r.(type) {
	case device.Gemm:
		return skinny(r, scratch)
	case device.Extreme:
		return extreme(r), nil
	case device.Scan:
		return scan(r, scratch), nil
	case device.Mark:
		return mark(r)
	case device.Compact:
		return compact(r), nil
	case device.Accumulate:
		return accumulate(r.Real(), scratch), nil
	case device.Bucket:
		return bucket(r, scratch), nil
	case device.KeepLast:
		return keepLast(r, scratch), nil
	case device.Sort:
		return sortRows(r, scratch), nil
	case device.Search:
		return search(r), nil
	}
	return Recipe{}, fmt.Errorf("a GPU has no routine %T", r)
}

// span returns the first bytes of a buffer.
func span(b device.Buffer, bytes int) device.Span { return device.Span{Buffer: b, Bytes: int64(bytes)} }

// words returns a table of 64-bit members.
func words(numbers ...uint64) []byte {
	var t table
	t.uint64s(numbers...)
	return t.bytes
}

// reach returns the bytes that an access can touch, as Access.Reach has them, given the size of an element.
func reach(a *device.Access, shape []int, indexed bool, size int) device.Span {
	low, high := a.Reach(shape, indexed)
	return device.Span{Buffer: a.Buffer, Offset: int64(low * size), Bytes: int64((high + 1 - low) * size)}
}

// wordType returns a CUDA type of that many bytes, in which a copy keeps every bit. For 16 bytes it is wide.
func wordType(bytes int, wide string) string {
	return map[int]string{1: "unsigned char", 2: "unsigned short", 4: "unsigned", 8: "unsigned long long", 16: wide}[bytes]
}
