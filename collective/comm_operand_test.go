package collective_test

import (
	"fmt"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/plan"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// tensorOrNone is tensorOf, but gives the zero tensor for nil.
func tensorOrNone(a *xp.Array) tensor {
	if a == nil {
		return tensor{}
	}
	return tensorOf(a)
}

func drawTensor(t *rapid.T, shape []int, limit int) tensor {
	return tensor{shape, rapid.SliceOfN(rapid.IntRange(-limit, limit), plan.Size(shape), plan.Size(shape)).Draw(t, "values")}
}

// drawPlacement returns a layout that suits a shape.
func drawPlacement(t *rapid.T, shape []int) xp.Layout {
	device := rapid.IntRange(xp.Host, xp.NumDevices()-1)
	layouts := []xp.Layout{xp.On(device.Draw(t, "device")), xp.Replicated()}
	if last := len(shape) - 1; last >= 0 {
		cut := rapid.IntRange(0, shape[0]).Draw(t, "cut")
		blocks, other := map[int][]string{0: {"::2", fmt.Sprint(":", cut)}}, xp.NumDevices()-1
		blocks[other] = append(blocks[other], "1::2")
		layouts = append(layouts, xp.Split(0), xp.Split(last), xp.Cyclic(0, 1), xp.Cyclic(last, 2), xp.IndexMap(blocks))
	}
	if len(shape) == 2 {
		layouts = append(layouts, xp.Split(0, 1), xp.Split(0).Order(1, 0))
	}
	return pick(t, "layout", layouts...)
}

func (x tensor) array(dtype xp.DType, l xp.Layout) *xp.Array {
	return xp.From(append([]int{}, x.values...), xp.On(0)).Reshape(x.shape...).AsType(dtype).Reshard(l)
}

// drawOperand returns an array with f's values in a layout: as it is, pending, partial, away from home, or as a view.
func drawOperand(t *rapid.T, f tensor, dtype xp.DType, l xp.Layout) *xp.Array {
	a := f.array(dtype, l)
	switch form := pick(t, "form", "plain", "plain", "pending", "partial", "evicted", "reversed", "transposed"); {
	case form == "pending":
		return a.Neg().Neg()
	case form == "partial":
		return a.WithMode(xp.PartialSum)
	case form == "evicted":
		return a.Evict(0)
	case form == "reversed" && a.NDim() > 0:
		return a.Slice("::-1").Reshard(l).Slice("::-1")
	case form == "transposed":
		return a.T().Copy().T()
	}
	return a
}
