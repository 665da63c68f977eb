package kernel

// rule gives the dtypes to which an op's operands are cast. Operands that the op lacks are given as
// Bool, which changes no promotion.
type rule func(operands [3]DType) [3]DType

func promoted(operands [3]DType) DType {
	return Promote(Promote(operands[0], operands[1]), operands[2])
}

func all(t DType) [3]DType { return [3]DType{t, t, t} }

// common casts the operands to the dtype to which they promote.
func common(operands [3]DType) [3]DType { return all(promoted(operands)) }

// boolAs is common, but computes Bool as t.
func boolAs(t DType) rule {
	return func(operands [3]DType) [3]DType {
		if promoted(operands) == Bool {
			return all(t)
		}
		return common(operands)
	}
}

// smallestFloat is common, but computes bools and integers in the smallest float that holds each.
func smallestFloat(operands [3]DType) [3]DType {
	if promoted(operands).Kind() < KindFloat {
		return all(floatOf(wider(operands[0], operands[1])))
	}
	return common(operands)
}

// integersAsFloat64 is common, but computes bools and integers as Float64.
func integersAsFloat64(operands [3]DType) [3]DType {
	if promoted(operands).Kind() < KindFloat {
		return all(Float64)
	}
	return common(operands)
}

// exactly is common, but keeps a signed integer and a Uint64 apart, since their Float64 would round.
func exactly(operands [3]DType) [3]DType {
	switch x, y := operands[0], operands[1]; {
	case x.Kind() == KindSigned && y == Uint64:
		return [3]DType{Int64, Uint64}
	case x == Uint64 && y.Kind() == KindSigned:
		return [3]DType{Uint64, Int64}
	default:
		return common(operands)
	}
}

// selecting casts a condition to Bool, and promotes the two choices.
func selecting(operands [3]DType) [3]DType {
	t := Promote(operands[1], operands[2])
	return [3]DType{Bool, t, t}
}

// integersAs casts integer operands to fixed dtypes.
func integersAs(fixed ...DType) rule {
	return func(operands [3]DType) [3]DType {
		for i, t := range fixed {
			if operands[i].IsInteger() {
				operands[i] = t
			}
		}
		return operands
	}
}
