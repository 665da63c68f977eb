package mirror

import (
	"fmt"
	"reflect"

	"github.com/xrepl-go/xrepl/internal/cpu"
)

// MaxBytes bounds one Go value. The runtime ends the process when the system refuses it memory.
var MaxBytes = uintptr(min(cpu.MachineMemory(), 1<<40))

// TooLarge is the size in bytes of a value past MaxBytes. Map.Type panics with it for the type of such a value.
type TooLarge float64

// Error gives the size, and says what the limit is.
func (size TooLarge) Error() string {
	return fmt.Sprintf("a Go value of %.0f bytes is not supported; the limit is the machine's memory", float64(size))
}

// checkSize panics past MaxBytes. The size is a float so that the products that give it cannot overflow.
func checkSize(bytes float64) {
	if bytes > float64(MaxBytes) {
		panic(TooLarge(bytes))
	}
}

func arrayOf(length int64, element reflect.Type) reflect.Type {
	checkSize(float64(length) * float64(element.Size()))
	return reflect.ArrayOf(int(length), element)
}

func structOf(fields []reflect.StructField) reflect.Type {
	t := reflect.StructOf(fields)
	checkSize(float64(t.Size()))
	return t
}
