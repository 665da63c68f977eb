package collective

import (
	"fmt"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// parseOp returns the reduction that a name stands for, in any letter case.
func parseOp(name string) (kernel.Reduction, error) {
	switch strings.ToLower(name) {
	case "+", "sum", "add":
		return kernel.Sum, nil
	case "*", "prod", "product", "mul":
		return kernel.Prod, nil
	case "max", "maximum":
		return kernel.Max, nil
	case "min", "minimum":
		return kernel.Min, nil
	}
	return 0, fmt.Errorf(`unknown op %q: the ops are "sum", "prod", "max" and "min"`, name)
}
