package call

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/printable"
)

// Text is fmt.Sprint for the value of a panic, which must not cause another. Printing an array that cannot be read would.
func Text(value any) (text string) {
	defer func() {
		if recover() != nil {
			text = fmt.Sprintf("a %T that cannot be read", value)
		}
	}()
	return printable.Text(value)
}
