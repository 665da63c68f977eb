package lower

import (
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// makeMap ignores the size hint, as Go allows.
func (f *function) makeMap(i *ssa.MakeMap) {
	t := f.types.Type(i.Type())
	f.compute(i, func([]reflect.Value) reflect.Value { return reflect.MakeMap(t) })
}

// plainMap reports whether yaegi can index the map: no key can fail to hash, and no array can be kept.
func (f *function) plainMap(m ssa.Value) bool {
	return isBasic(f.types.Type(m.Type()).Key()) && (!f.hasArrays || !reaches(m.Type(), true, map[types.Type]bool{}))
}

// lockMap brackets the steps up to the call of what it returns, and gives them their line.
func (f *function) lockMap(m ssa.Value) (unlock func()) {
	held := f.value(m)
	if held.typ.Kind() != reflect.Map {
		return func() {}
	}
	if !f.keepLocked(held) {
		f.operate(nil, []operand{held}, func(slot slotOf) run.Operation {
			at := slot(held)
			return func(frame *run.Frame) { frame.LockMap(at) }
		})
	}
	return func() {
		f.act((*run.Frame).UnlockMap)
		f.current.steps[len(f.current.steps)-1].operation.unlocks = held
	}
}

// keepLocked drops the map's unlocking if only one step of yaegi's has followed, on this line, as in m[k]++.
func (f *function) keepLocked(m operand) bool {
	steps := f.current.steps
	if len(steps) < 2 || steps[len(steps)-1].operation != nil {
		return false
	}
	before, line := steps[len(steps)-2].operation, f.position(f.pos)
	if before == nil || before.unlocks != m || line == nil || before.line == nil || before.line.Line != line.Line {
		return false
	}
	f.current.steps = slices.Delete(steps, len(steps)-2, len(steps)-1)
	return true
}

func (f *function) lookup(i *ssa.Lookup) {
	defer f.lockMap(i.X)()
	if f.plainMap(i.X) && !i.CommaOk {
		f.assign(f.value(i), "%s[%s]", f.value(i.X), f.value(i.Index))
		return
	}
	results := f.results(i)
	out := typesOf(results)
	f.helper(results, func(in []reflect.Value) []reflect.Value {
		found := in[0].MapIndex(in[1])
		return withOK(out, found, found.IsValid())
	}, f.value(i.X), f.value(i.Index))
}

func (f *function) mapUpdate(i *ssa.MapUpdate) {
	defer f.lockMap(i.Map)()
	if f.plainMap(i.Map) {
		f.emit("%s[%s] = %s", f.value(i.Map), f.value(i.Key), f.value(i.Value))
		return
	}
	f.perform(func(in []reflect.Value) { in[0].SetMapIndex(in[1], in[2]) }, f.values(i.Map, i.Key, i.Value)...)
}
