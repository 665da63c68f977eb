package render

import (
	_ "embed"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

//go:embed skinny.cu
var skinnySource string

const (
	skinnyLength    = 1 << 15 // the least of the long side: a product below it is not worth compiling a kernel for
	skinnyLineBytes = 128     // the most of a short side, so that a tile fits in shared memory
	deepTileBytes   = 32 << 10
	deepBlocks      = 2048 // the most that share a sum; they do not depend on the GPU, and so neither do its bits
)

// Skinny reports whether Routine has a recipe for a product. It has for those with one long side and two short ones,
// whose operands lie line by line along the long side. A BLAS, with its square tiles, runs these far below memory speed.
func Skinny(g device.Gemm) bool {
	if g.Batch != 1 || g.Type != kernel.Float32 && g.Type != kernel.Float64 || g.N*g.Type.Size() > skinnyLineBytes {
		return false
	}
	if g.A.Transposed {
		return g.K >= skinnyLength && g.M*g.Type.Size() <= skinnyLineBytes && !g.B.Transposed
	}
	return g.M >= skinnyLength && g.K*g.Type.Size() <= skinnyLineBytes
}

func skinny(g device.Gemm, scratch device.Buffer) (Recipe, error) {
	spans, err := g.Spans()
	if err != nil {
		return Recipe{}, err
	}
	if !Skinny(g) {
		return Recipe{}, fmt.Errorf("the product %+v is one for cuBLAS", g)
	}
	size := g.Type.Size()
	table := func(length, blocks int) []byte {
		address := func(s device.Span) uint64 { return uint64(s.Buffer) + uint64(s.Offset) }
		return words(address(spans[0]), address(spans[1]), address(spans[2]), uint64(scratch), uint64(g.A.Lead),
			uint64(g.B.At(1, 0)-g.B.Offset), uint64(g.B.At(0, 1)-g.B.Offset), uint64(g.C.Lead),
			uint64(length), uint64(blocks), kernel.Boolean(g.Add).Bits[0])
	}
	unit := func(tall bool, lines, left int) Unit {
		const prelude = "#define TALL %t\ntypedef %s Value;\nconstexpr int THREADS = %d, LINES = %d, LEFT = %d, RIGHT = %d;\n"
		return Unit{[2]*string{&skinnySource}, fmt.Sprintf(prelude, tall, kernel.CUDAType(g.Type), RoutineThreads, lines, left, g.N)}
	}
	if !g.A.Transposed {
		blocks := intmath.CeilDiv(g.M, RoutineThreads)
		return Recipe{Unit: unit(true, RoutineThreads, g.K), Spans: spans[:], Steps: []Step{{"tall", blocks, table(g.M, blocks)}}}, nil
	}
	lines := RoutineThreads
	if lines*(intmath.RoundUp(g.M, 4)+intmath.RoundUp(g.N, 4))*size > deepTileBytes {
		lines /= 2
	}
	blocks := min(intmath.CeilDiv(g.K, lines), deepBlocks)
	shares, argument := span(scratch, blocks*g.M*g.N*size), table(g.K, blocks)
	return Recipe{
		Unit: unit(false, lines, g.M), Scratch: shares.Bytes, Spans: append(spans[:], shares),
		Steps: []Step{{"deep", blocks, argument}, {"gather_shares", intmath.CeilDiv(32*g.M*g.N, RoutineThreads), argument}},
	}, nil
}
