package kernel

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

var (
	//go:embed cu/scalar.cu
	scalarSource string
	//go:embed cu/complex.cu
	complexSource string
	//go:embed cu/elementary.cu
	elementarySource string
	//go:embed cu/random.cu
	randomSource string
)

// CUDAPrelude declares all that the CUDA expressions of this package use. Its names start with xr_.
// It needs no header, and must be compiled with --fmad=false.
var CUDAPrelude = scalarSource + complexSource + elementarySource + randomSource

// CUDAPreludeFor returns the part of CUDAPrelude that a program needs, which compiles faster.
func CUDAPreludeFor(p *Program) string {
	source := scalarSource
	if p.Type.Kind() == KindComplex || slices.ContainsFunc(p.Nodes, func(n Node) bool { return n.Type.Kind() == KindComplex }) {
		source += complexSource + elementarySource
	}
	if slices.ContainsFunc(p.Nodes, func(n Node) bool { return n.Op == Philox || n.Op == RandBelow || n.Op == Permute }) {
		source += randomSource
	}
	return source
}

var cudaTypes = [NumDTypes]string{
	Bool: "bool", Int8: "signed char", Int16: "short", Int32: "int", Int64: "long long",
	Uint8: "unsigned char", Uint16: "unsigned short", Uint32: "unsigned", Uint64: "unsigned long long",
	Float16: "float", BFloat16: "float", Float32: "float", Float64: "double",
	Complex64: "xr_complex64", Complex128: "xr_complex128",
}

// CUDAType returns the type of t in registers. Complex types are plain structs of re and im.
func CUDAType(t DType) string { return cudaTypes[t] }

// CUDAHeld returns the dtype in which kernels hold values of t. Integers of 8 and 16 bits are widened, as C++ does in
// any expression, since NVRTC computes some of them wrongly in 16-bit registers.
func CUDAHeld(t DType) DType {
	if t.IsInteger() && t.Size() < 4 {
		return Int32
	}
	return t
}

// CUDAStored returns the type of t in memory, which is aligned to its size.
func CUDAStored(t DType) string {
	switch {
	case t == Bool:
		return cudaTypes[Uint8]
	case t.IsHalf():
		return cudaTypes[Uint16]
	default:
		return cudaTypes[t]
	}
}

// CUDAFromStored turns an expression of type CUDAStored(t) into one of type CUDAType(t).
func CUDAFromStored(t DType, expr string) string {
	switch {
	case t == Bool:
		return "((" + expr + ") != 0)"
	case t.IsHalf():
		return fmt.Sprintf("xr_from_%s(%s)", t, expr)
	default:
		return expr
	}
}

// CUDAToStored turns an expression of type CUDAType(t) into one of type CUDAStored(t).
func CUDAToStored(t DType, expr string) string {
	switch {
	case t == Bool:
		return cudaConvert(Uint8, expr)
	case t.IsHalf():
		return fmt.Sprintf("xr_to_%s(%s)", t, expr)
	default:
		return expr
	}
}

// CUDACast converts an expression in registers, as Convert does. It evaluates expr once.
func CUDACast(from, to DType, expr string) string {
	switch {
	case from == to:
		return expr
	case from.Kind() == KindComplex && to == Bool:
		return "xr_nonzero(" + expr + ")"
	case from.Kind() == KindComplex && to.Kind() != KindComplex:
		return CUDACast(from.Component(), to, "("+expr+").re")
	case from.Kind() != KindComplex && to.Kind() == KindComplex:
		return fmt.Sprintf("xr_make<%s>(%s, 0)", CUDAType(to.Component()), cudaConvert(to.Component(), expr))
	case from.Kind() == KindFloat && to == Uint64:
		return "xr_to_uint64(" + expr + ")"
	case from.Kind() == KindFloat && (to == Int64 || to == Uint32):
		return cudaConvert(to, "xr_to_int64("+expr+")")
	case from.Kind() == KindFloat && to.IsInteger():
		return cudaConvert(to, "xr_to_int32("+expr+")")
	case to.IsHalf() && from.Size() > 2 && from != Float32:
		return cudaConvert(to, "xr_to_odd("+expr+")")
	default:
		return cudaConvert(to, expr)
	}
}

// CUDA returns the op's expression over identifiers of the types CUDAType(sig.In[i]).
// It has type CUDAType(sig.Out), and is already rounded or wrapped.
func (op *Op) CUDA(sig Signature, args ...string) string {
	pairs := []string{"$U", CUDAType(Uint32)}
	if sig.Out.Size() > 4 {
		pairs[1] = CUDAType(Uint64)
	}
	for i, arg := range args {
		pairs = append(pairs, "$"+"xyz"[i:i+1], arg)
	}
	return cudaConvert(sig.Out, strings.NewReplacer(pairs...).Replace(op.body(sig.In).cuda))
}

// cudaConvert is C++'s own conversion, and then the rounding of a 16-bit float.
func cudaConvert(t DType, expr string) string {
	expr = fmt.Sprintf("((%s)(%s))", CUDAType(t), expr)
	if t.IsHalf() {
		return CUDAFromStored(t, CUDAToStored(t, expr))
	}
	return expr
}
