package suggest

import (
	"cmp"
	"go/types"
	"slices"
)

// renamed has NumPy's names that differ from ours by more than case.
var renamed = map[string]string{
	"array": "From", "asarray": "From", "identity": "Eye", "empty": "Zeros", "ndarray": "Array", "concatenate": "Concat",
	"subtract": "Sub", "multiply": "Mul", "divide": "Div", "true_divide": "Div", "floor_divide": "FloorDiv",
	"remainder": "Mod", "power": "Pow", "negative": "Neg", "absolute": "Abs", "fabs": "Abs", "rint": "Round", "conjugate": "Conj",
	"arcsin": "Asin", "arccos": "Acos", "arctan": "Atan", "arctan2": "Atan2",
	"equal": "Eq", "not_equal": "Ne", "less": "Lt", "less_equal": "Le", "greater": "Gt", "greater_equal": "Ge", "array_equal": "Equal",
	"logical_and": "And", "logical_or": "Or", "logical_xor": "Xor", "logical_not": "Not", "invert": "Not",
	"bitwise_and": "And", "bitwise_or": "Or", "bitwise_xor": "Xor", "left_shift": "Shl", "right_shift": "Shr",
	"amin": "Min", "amax": "Max", "dot": "MatMul", "swapaxes": "Transpose",
	"tolist": "Float64s", "item": "Float", "nbytes": "Bytes", "fill": "Set", "ravel": "Flatten",
	"take_along_axis": "TakeAlong", "diagonal": "Diag", "vstack": "Concat", "hstack": "Concat", "column_stack": "Stack",
	"random": "Rand", "uniform": "Rand", "normal": "Randn", "standard_normal": "Randn", "default_rng": "Seed",
	"loadtxt": "Load", "genfromtxt": "Load", "savetxt": "Save", "savez": "SaveAll", "savez_compressed": "SaveCompressed",
	"double": "Float64", "single": "Float32", "half": "Float16", "intp": "Int64", "bool_": "Bool",
}

// phrases has NumPy's functions that are no name of ours, folded.
var phrases = map[string]string{
	"zeroslike": "xp.Zeros(xp.Like(a))", "emptylike": "xp.Zeros(xp.Like(a))", "oneslike": "xp.Ones(xp.Like(a))",
	"fulllike": "xp.Full(value, xp.Like(a))", "square": "a**2", "reciprocal": "1/a",
	"nansum": "a[!xp.IsNaN(a)].Sum()", "nanmean": "a[!xp.IsNaN(a)].Mean()", "nanstd": "a[!xp.IsNaN(a)].Std()",
	"nanmin": "a[!xp.IsNaN(a)].Min()", "nanmax": "a[!xp.IsNaN(a)].Max()", "nanmedian": "a[!xp.IsNaN(a)].Median()",
	"diff": "a[1:] - a[:-1]", "outer": "a[:, None] * b", "meshgrid": "x[None, :] and y[:, None], which broadcast",
	"repeat": "a[xp.Arange(a.Len()*n).FloorDiv(n)]", "isin": "(a[..., None] == b).Any(-1)",
	"trace": "m.Diag().Sum()", "countnonzero": "(a != 0).Sum()", "argwhere": "xp.Stack(a.Nonzero(), 1)",
	"percentile": "a.Quantile(q / 100.0)", "average": "(a * weights).Sum() / weights.Sum()",
	"cov": "(m - m.Mean(1, xp.KeepDims)) @ (m - m.Mean(1, xp.KeepDims)).T() / (m.Shape()[1] - 1)",
}

// constants has NumPy's, folded.
var constants = map[string]string{"pi": "math.Pi", "e": "math.E", "nan": "math.NaN()", "inf": "math.Inf(1)", "newaxis": "None"}

// python has Python's own names.
var python = map[string]string{
	"True": "true", "False": "false", "None": "nil", "str": "fmt.Sprint", "float": "float64", "pow": "math.Pow",
	"abs": "xp.Abs or math.Abs", "sqrt": "xp.Sqrt or math.Sqrt", "sum": "a.Sum()",
}

var numpyModules = []string{"np", "numpy", "cp", "cupy", "jnp"}

// sameName returns the candidate that is a NumPy name in our spelling, or "".
func sameName(name string, candidates []string) string {
	if slices.Contains(candidates, renamed[name]) { // np.equal is Eq, though we have an Equal
		return renamed[name]
	}
	if i := slices.IndexFunc(candidates, func(candidate string) bool { return fold(candidate) == fold(name) }); i >= 0 {
		return candidates[i]
	}
	for theirs, ours := range renamed {
		if fold(theirs) == fold(name) && slices.Contains(candidates, ours) {
			return ours
		}
	}
	return ""
}

// fromNumPy returns how to write a member of one of NumPy's modules, or "".
func fromNumPy(name string, xp *types.Package) string {
	if function := sameName(name, exported(xp)); function != "" {
		return "xp." + function
	}
	if method := sameName(name, selectable(types.NewPointer(xp.Scope().Lookup("Array").Type()))); method != "" {
		return "a." + method + "()"
	}
	return cmp.Or(phrases[fold(name)], constants[fold(name)])
}
