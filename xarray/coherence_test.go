package xarray_test

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func localTo(device int, a *xp.Array) *xp.Array { return (*xp.Array)((*engine.Array)(a).On(device)) }

// protocol is one array under random calls of the protocol, and the pending arrays that read it.
type protocol struct {
	array   model
	readers []model
}

func (p *protocol) draw(t *rapid.T) (model, int) {
	return drawView(t, p.array), rapid.IntRange(xp.Host, xp.NumDevices()-1).Draw(t, "device")
}

// costs runs f, which must move just the elements that a device lacks of a view.
func costs(t *rapid.T, v model, device int, f func()) {
	lacking := 0
	for _, c := range v.cells {
		if !c.valid[device] {
			c.valid[device], lacking = true, lacking+1
		}
	}
	s := xp.Measure(f)
	same(t, "bytes moved", s.Moved+s.HostMoved, int64(8*lacking))
}

func (p *protocol) fetch(t *rapid.T) {
	v, device := p.draw(t)
	costs(t, v, device, func() { v.Fetch(device) })
}

func (p *protocol) acquire(t *rapid.T) {
	v, device := p.draw(t)
	costs(t, v, device, func() { v.Acquire(device) })
	for _, c := range v.cells {
		c.valid = map[int]bool{device: true}
	}
}

func (p *protocol) evict(t *rapid.T) {
	v, device := p.draw(t)
	v.Evict(device)
	for _, c := range v.cells {
		c.evict(device)
	}
}

// write sets a view, at home or on one device, to a number or to an expression of the array itself.
func (p *protocol) write(t *rapid.T) {
	v, device := p.draw(t)
	target, local := v.Array, rapid.Bool().Draw(t, "local")
	if local {
		target = localTo(device, target)
	}
	from, factor := v, rapid.IntRange(0, 1).Draw(t, "factor")
	if len(v.shape) == len(p.array.shape) && rapid.Bool().Draw(t, "shifted") {
		if other := drawView(t, p.array); slices.Equal(other.shape, v.shape) {
			from = other
		}
	}
	values, writers := from.values(), make([]map[int]bool, len(v.cells))
	for i, c := range v.cells {
		if values[i], writers[i] = factor*values[i]+3, maps.Clone(c.homes); local {
			writers[i] = map[int]bool{device: true}
		}
		if factor != 0 {
			maps.Copy(from.cells[i].valid, writers[i])
		}
	}
	if factor == 0 {
		target.Set(3)
	} else {
		target.Set(from.Add(3))
	}
	for i, c := range v.cells {
		c.value, c.valid = values[i], writers[i]
	}
}

// remember records a reader, and then overwrites all that it reads, so that computing it later leaves no copies.
func (p *protocol) remember(t *rapid.T) {
	v, device := p.draw(t)
	p.readers = append(p.readers, newModel(v.Neg(), v.shape, func(i []int) int { return -v.at(i).value }))
	localTo(device, v.Array).Set(len(p.readers))
	for _, c := range v.cells {
		c.value, c.valid = len(p.readers), map[int]bool{device: true}
	}
}

func (p *protocol) put(t *rapid.T) {
	v, device := p.draw(t)
	if len(v.shape) == 0 || len(v.cells) == 0 {
		return
	}
	row, width := rapid.IntRange(0, v.shape[0]-1).Draw(t, "row"), size(v.shape[1:])
	localTo(device, v.Array).Put([]int{row}, -5)
	for _, c := range v.cells[row*width:][:width] {
		c.value, c.valid = -5, map[int]bool{device: true}
	}
}

func (p *protocol) check(t *rapid.T) {
	v, device := p.draw(t)
	same(t, "the state", v.StateOn(device), stateOn(v.cells, device))
	p.array.check(t)
}

func TestTheProtocolKeepsEveryElementValidWhereItShouldBe(t *testing.T) {
	holds(t, func(t *rapid.T) {
		p := protocol{array: drawArray(t, drawShape(t), -9, 9)}
		t.Repeat(map[string]func(*rapid.T){
			"fetch": p.fetch, "acquire": p.acquire, "evict": p.evict, "write": p.write, "remember": p.remember, "put": p.put,
			"": p.check,
		})
		for _, reader := range p.readers {
			reader.check(t)
		}
	})
}

func TestASmallShiftedWriteComputesItsValueWhereItIsWritten(t *testing.T) {
	a := xp.Arange(25, xp.Replicated()).Eval()
	s := xp.Measure(func() { localTo(xp.Host, a.Slice(":4")).Set(a.Slice("1:5").Add(10)) })
	prints(t, "32 Shared [11 12 13 14 4]", s.HostMoved, a.Slice(4).StateOn(xp.Host), a.Slice(":5").Ints())
}

func TestEvictingFreesTheDeviceAndKeepsTheValues(t *testing.T) {
	on(t, 2, 1<<20)
	a := xp.Arange(1<<18, xp.Int32, xp.Cyclic(0, 1<<16).On(0)).Eval()
	refuses(t, func() { xp.Ones(1<<17, xp.On(0)).Eval() }, "out of memory")
	s := xp.Measure(func() { a.Evict(0) })
	prints(t, "1048576 0 Invalid Modified", s.HostMoved, xp.Memory(0).InUse, a.StateOn(0), a.StateOn(xp.Host))
	prints(t, "131072 262143", xp.Ones(1<<17, xp.On(0)).Eval().Size(), a.At(-1))
	prints(t, "Modified Invalid 0", a.Evict(xp.Host).StateOn(0), a.StateOn(xp.Host), xp.Memory(xp.Host).InUse)
}

func TestScatteredElementsLeaveAndEnterAFullDevice(t *testing.T) {
	on(t, 2, 1<<16)
	a := xp.Arange(1<<14, xp.Int32, xp.On(0)).Eval()
	odd := a.Slice("1::2")
	s := xp.Measure(func() { odd.Evict(0) })
	prints(t, "32768 Invalid Modified", s.HostMoved, odd.StateOn(0), odd.StateOn(xp.Host))
	odd.Acquire(0)
	prints(t, "Modified", a.StateOn(0))
	same(t, "the values", a.Ints(), intmath.Counting(1<<14))
	odd.Evict(0)
	same(t, "the values on the host", a.Evict(0).Ints(), intmath.Counting(1<<14))
	prints(t, "0", xp.Memory(0).InUse)
}

func TestAFullDeviceNeverDropsTheLastCopy(t *testing.T) {
	on(t, 2, 1<<20)
	a := xp.Arange(3<<15, xp.On(0)).Acquire(1)
	refuses(t, func() { xp.Ones(3<<15, xp.On(1)).Eval() }, "out of memory")
	other := xp.Ones(3<<15, xp.On(0)).Eval() // takes the stale home's memory
	refuses(t, func() { a.Fetch(0) }, "out of memory")
	prints(t, "Modified 98303 1", a.StateOn(1), a.At(-1), other.At(0))
}

func TestScatteredLastCopiesGoHomeInTheEnd(t *testing.T) {
	const n = 3000
	a, want := xp.Zeros(2*n, xp.Int64, xp.On(0)), make([]int, 2*n)
	for i := range n {
		localTo(1+i%3, a.Slice(2*i)).Set(i)
		want[2*i] = i
	}
	same(t, "the values", a.Ints(), want)
	if copies := len(a.Blocks()[0].Copies); copies > n/2 {
		t.Errorf("%d copies are listed", copies)
	}
}

func TestStatesBeforeAnArrayIsComputed(t *testing.T) {
	a := xp.Ones(8, 2)
	prints(t, "Invalid Pending", a.StateOn(1), a.Slice("2:4").StateOn(1))
	sum := a.Sum(0)
	prints(t, "Partial Partial Invalid", sum.StateOn(1), sum.Block(1).Blocks()[0].State, sum.StateOn(xp.Host))
	prints(t, "Modified replica [8 8]", sum.Acquire(xp.Host).StateOn(xp.Host), sum.Mode(), sum.Ints())
}

func TestTheProtocolRefusesADeviceThatIsNotThere(t *testing.T) {
	a := xp.Ones(4)
	for _, call := range []func(int) *xp.Array{a.Fetch, a.Acquire, a.Evict} {
		refuses(t, func() { call(4) }, "device 4")
	}
	refuses(t, func() { a.StateOn(-2) }, "device -2")
	prints(t, "Pending", a.Blocks()[0].State)
}

func TestAReadOnlyViewRefusesEveryWrite(t *testing.T) {
	a := xp.Zeros(4)
	view := (*xp.Array)((*engine.Array)(a).ReadOnly(errors.New("hands off")))
	refuses(t, func() { view.Slice("1:").Set(1) }, "hands off")
	refuses(t, func() { view.Block(2).Put([]int{0}, 1) }, "hands off")
	refuses(t, func() { localTo(1, view).SetWhere(a.Eq(0), 1) }, "hands off")
	prints(t, "[0 0 0 0]", a.Ints())
}
