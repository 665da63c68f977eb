package remote

import (
	"reflect"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// variants is the types that cross in an interface. A type's place here is its number.
var variants = []reflect.Type{
	nil,

	reflect.TypeFor[device.Accumulate](),
	reflect.TypeFor[device.Bucket](),
	reflect.TypeFor[device.Compact](),
	reflect.TypeFor[device.Extreme](),
	reflect.TypeFor[device.Fourier](),
	reflect.TypeFor[device.Gather](),
	reflect.TypeFor[device.Gemm](),
	reflect.TypeFor[device.KeepLast](),
	reflect.TypeFor[device.Mark](),
	reflect.TypeFor[device.Scan](),
	reflect.TypeFor[device.Search](),
	reflect.TypeFor[device.Sort](),
	reflect.TypeFor[device.Threads](),

	reflect.TypeFor[*gokernel.Kernel](),
	reflect.TypeFor[gokernel.Builtin](),
	reflect.TypeFor[gokernel.Const](),
	reflect.TypeFor[gokernel.Len](),
	reflect.TypeFor[*gokernel.Apply](),
	reflect.TypeFor[*gokernel.Convert](),
	reflect.TypeFor[*gokernel.Load](),
	reflect.TypeFor[*gokernel.Var](),
	reflect.TypeFor[*gokernel.Assign](),
	reflect.TypeFor[*gokernel.Barrier](),
	reflect.TypeFor[*gokernel.Block](),
	reflect.TypeFor[*gokernel.Break](),
	reflect.TypeFor[*gokernel.Check](),
	reflect.TypeFor[*gokernel.Clear](),
	reflect.TypeFor[*gokernel.If](),
	reflect.TypeFor[*gokernel.Loop](),
	reflect.TypeFor[*gokernel.Store](),

	reflect.TypeFor[*open](),
	reflect.TypeFor[*connect](),
	reflect.TypeFor[*shut](),
	reflect.TypeFor[*alloc](),
	reflect.TypeFor[*free](),
	reflect.TypeFor[*upload](),
	reflect.TypeFor[*download](),
	reflect.TypeFor[*route](),
	reflect.TypeFor[*exchange](),
	reflect.TypeFor[*compile](),
	reflect.TypeFor[*launch](),
	reflect.TypeFor[*join](),
	reflect.TypeFor[*prepare](),
	reflect.TypeFor[*call](),
	reflect.TypeFor[*record](),
	reflect.TypeFor[*wait](),
	reflect.TypeFor[*report](),
	reflect.TypeFor[*endStep](),
	reflect.TypeFor[*collect](),
	reflect.TypeFor[*clique](),
	reflect.TypeFor[*file](),
}
