package plan

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/intmath"
)

// Equal reports whether the layouts give the same blocks, in the same order in memory, on a machine of
// count devices: for the array that one was taken from, or else for every array.
func (l Layout) Equal(m Layout, count int) bool {
	if l.shape == nil {
		l, m = m, l
	}
	if l.shape == nil || m.shape != nil && !slices.Equal(l.shape, m.shape) {
		return l.spelledOut(count).sameRule(m.spelledOut(count))
	}
	homes, err := l.Place(l.shape, count)
	own, ownErr := l.MemoryOrder(l.shape)
	other, otherErr := m.MemoryOrder(l.shape)
	return cmp.Or(err, ownErr, otherErr) == nil && slices.Equal(own, other) && m.gives(Operand{l.shape, homes}, count)
}

func (l Layout) sameRule(m Layout) bool {
	sameBlock := func(a, b mappedBlock) bool { return a.device == b.device && slices.Equal(a.items, b.items) }
	return l.rule == m.rule && l.rule != listed && l.run == m.run && slices.Equal(l.axes, m.axes) &&
		slices.Equal(l.devices, m.devices) && slices.Equal(l.sizes, m.sizes) && slices.Equal(l.grid, m.grid) &&
		slices.Equal(l.order, m.order) && slices.EqualFunc(l.indices, m.indices, sameBlock)
}

// spelledOut fills in the defaults, and gives one form to rules that mean the same.
func (l Layout) spelledOut(count int) Layout {
	if order, err := l.MemoryOrder(make([]int, len(l.order))); err == nil {
		l.order = order
	}
	if l.rule == mapped || l.rule == listed {
		l.devices = nil
		return l
	}
	if l.rule == single || l.rule == replicated {
		l.rule, l.axes = split, []int{Unsplit}
	}
	if l.sizes != nil {
		l.rule = split
	}
	l.axes, l.grid = l.gridAxes(), l.parts(len(l.devicesOf(count)))
	if l.devices == nil {
		l.devices = intmath.Counting(min(count, Size(l.grid)))
	}
	return l
}

// Same reports whether one layout is a copy of the other. Equal ones that were made apart may not be.
func (l *Layout) Same(m *Layout) bool {
	return l.rule == m.rule && l.run == m.run && alias(l.axes, m.axes) && alias(l.devices, m.devices) &&
		alias(l.sizes, m.sizes) && alias(l.grid, m.grid) && alias(l.indices, m.indices) && alias(l.homes, m.homes) &&
		alias(l.order, m.order) && alias(l.shape, m.shape)
}

func alias[S ~[]T, T any](a, b S) bool {
	return len(a) == len(b) && (a == nil) == (b == nil) && (len(a) == 0 || &a[0] == &b[0])
}
