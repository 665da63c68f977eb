package render

import (
	_ "embed"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

//go:embed order.cu
var orderSource string

// wideWord is the type in which order.cu holds 16 bytes.
const wideWord = "struct Wide"

// orderUnit depends on the keys' size and kind alone, so that dtypes share their kernels.
func orderUnit(source *string, keys kernel.DType, prelude string) Unit {
	number := map[bool]int{true: 1}
	return Unit{files: [2]*string{&orderSource, source}, prelude: prelude + fmt.Sprintf(
		"#define SIZE %d\n#define FLOAT %d\n#define COMPLEX %d\ntypedef %s Word;\nconstexpr unsigned THREADS = %d;\n",
		keys.Size(), number[keys.Kind() == kernel.KindFloat], number[keys.Kind() == kernel.KindComplex], wordType(keys.Size(), wideWord), RoutineThreads)}
}

// orderedWords returns a table that begins with order.cu's struct Order.
func orderedWords(t kernel.DType, falling bool, rest ...uint64) []byte {
	o := kernel.OrderOf(t, falling)
	return append(words(o.Sign, o.Infinity, o.Flip), words(rest...)...)
}
