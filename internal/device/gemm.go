package device

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Gemm is Batch matrix products C = A·B, or C += A·B, of floats or complex numbers, by a BLAS.
// Float32 keeps all its bits, and 16-bit floats accumulate in Float32. Unlike those of other
// routines, its matrices may lie anywhere in their buffers.
type Gemm struct {
	Batch, M, N, K int // more than zero; A is M×K, B is K×N and C is M×N
	A, B, C        Matrix
	Type           kernel.DType // of A and B
	OutType        kernel.DType // of C: Type, or Float32 for a 16-bit float
	Add            bool         // without it, C's old values are not read
}

// Matrix says where a batch of matrices lies. All numbers count elements, and none is negative.
type Matrix struct {
	Buffer     Buffer
	Offset     int
	Transposed bool // it is dense along its columns, not its rows; C never is
	Lead       int  // from one dense line to the next: at least a line's length
	Stride     int  // from one matrix of the batch to the next
}

func (Gemm) routine() {}

// At returns the offset of an element of the first matrix.
func (m Matrix) At(row, column int) int {
	if m.Transposed {
		row, column = column, row
	}
	return m.Offset + row*m.Lead + column
}

// Spans returns the bytes within which A, B and C lie, or an error if g breaks its rules.
func (g Gemm) Spans() (spans [3]Span, err error) {
	widened := g.Type.IsHalf() && g.OutType == kernel.Float32
	if min(g.Batch, g.M, g.N, g.K) < 1 || g.C.Transposed || g.Type.Kind() < kernel.KindFloat || g.OutType != g.Type && !widened {
		return spans, fmt.Errorf("BLAS has no product %+v", g)
	}
	for i, m := range [...]struct {
		Matrix
		rows, columns, size int
	}{{g.A, g.M, g.K, g.Type.Size()}, {g.B, g.K, g.N, g.Type.Size()}, {g.C, g.M, g.N, g.OutType.Size()}} {
		line := m.columns
		if m.Transposed {
			line = m.rows
		}
		if m.Lead < line || m.Stride < 0 {
			return spans, fmt.Errorf("BLAS cannot take a %d×%d matrix that lies as %+v", m.rows, m.columns, m.Matrix)
		}
		reach := m.At(m.rows-1, m.columns-1) + (g.Batch-1)*m.Stride + 1 - m.Offset
		spans[i] = Span{m.Buffer, int64(m.Offset * m.size), int64(reach * m.size)}
	}
	return spans, nil
}
