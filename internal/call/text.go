package call

import "fmt"

// Text is fmt.Sprint for the value of a panic, which must not cause another. Printing an array that cannot be read would.
func Text(value any) (text string) {
	defer func() {
		if recover() != nil {
			text = fmt.Sprintf("a %T that cannot be read", value)
		}
	}()
	return fmt.Sprint(value)
}
