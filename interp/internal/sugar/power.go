package sugar

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"reflect"
)

// NumberPow is x**y for two integers, where the result may have any type: a float if y is negative.
func NumberPow(x, y any) any {
	if floatOf(y) < 0 {
		return FloatPow(x, y)
	}
	return IntPow(x, y)
}

// IntPow is x**y for two integers, where the result must be an int.
func IntPow(x, y any) int {
	base, exponent := bigOf(x), bigOf(y)
	if exponent.Sign() < 0 {
		failPower(x, y, "is a fraction, where an int is needed; make the base a float, as in 2.0**n")
	}
	if base.BitLen() <= 1 || exponent.Cmp(big.NewInt(bits.UintSize)) < 0 {
		if power := base.Exp(base, exponent, nil); power.IsInt64() && int64(int(power.Int64())) == power.Int64() {
			return int(power.Int64())
		}
	}
	failPower(x, y, "overflows int; make the base a float, as in 2.0**n")
	return 0
}

// FloatPow is x**y for two real numbers.
func FloatPow(x, y any) float64 {
	power, fault := RealPower(floatOf(x), floatOf(y))
	if fault != "" {
		failPower(x, y, fault)
	}
	return power
}

// RealPower returns x**y, or else why Python has no float for it.
func RealPower(x, y float64) (power float64, fault string) {
	switch power = math.Pow(x, y); {
	case math.IsInf(x, 0), math.IsInf(y, 0), math.IsNaN(x), math.IsNaN(y):
	case x == 0 && y < 0:
		fault = "divides by zero"
	case math.IsNaN(power):
		fault = "is not a real number; use cmplx.Pow"
	case math.IsInf(power, 0):
		fault = "overflows float64"
	}
	return power, fault
}

func failPower(x, y any, fault string) {
	if floatOf(x) < 0 {
		x = fmt.Sprintf("(%v)", x)
	}
	fail("Pow", fmt.Errorf("%v**%v %s", x, y, fault))
}

func floatOf(number any) float64 {
	return reflect.ValueOf(number).Convert(reflect.TypeFor[float64]()).Float()
}

// bigOf takes a float too, since an integer constant beyond uint64 arrives as one.
func bigOf(number any) *big.Int {
	switch value := reflect.ValueOf(number); {
	case value.CanInt():
		return big.NewInt(value.Int())
	case value.CanUint():
		return new(big.Int).SetUint64(value.Uint())
	}
	whole, _ := big.NewFloat(floatOf(number)).Int(nil)
	return whole
}
