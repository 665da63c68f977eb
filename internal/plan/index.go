package plan

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Open is a bound of a slice that was left out.
const Open = math.MaxInt

// ItemKind says what one item of a NumPy index does.
type ItemKind uint8

// The kinds of item.
const (
	Pick     ItemKind = iota // an integer, held in Start
	Slice                    // start:stop:step
	NewAxis                  // None
	Ellipsis                 // ...
)

// Item is one item of a NumPy index.
type Item struct {
	Kind              ItemKind
	Start, Stop, Step int
}

// ParseIndex reads a NumPy index such as "1:-1, ::2", "..., 0" or ":, None".
func ParseIndex(text string) ([]Item, error) {
	var items []Item
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	for part := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(text), ","), ",") {
		item, ok := parseItem(strings.TrimSpace(part))
		if !ok {
			return nil, fmt.Errorf("index %.80q: %.40q is not an integer, start:stop:step, None or ... (three dots)",
				text, strings.TrimSpace(part))
		}
		items = append(items, item)
	}
	return items, nil
}

func parseItem(text string) (Item, bool) {
	switch strings.ToLower(text) {
	case "...":
		return Item{Kind: Ellipsis}, true
	case "none", "newaxis", "np.newaxis":
		return Item{Kind: NewAxis}, true
	}
	fields := strings.SplitN(text, ":", 3)
	numbers := [3]int{Open, Open, 1}
	for i, field := range fields {
		field = strings.TrimSpace(field)
		if len(fields) > 1 && (field == "" || strings.EqualFold(field, "None")) {
			continue
		}
		number, err := strconv.Atoi(field)
		if err != nil {
			return Item{}, false
		}
		numbers[i] = number
		if len(fields) > 1 && number == Open {
			numbers[i]--
		}
	}
	if len(fields) == 1 {
		return Item{Kind: Pick, Start: numbers[0]}, true
	}
	return Item{Slice, numbers[0], numbers[1], numbers[2]}, true
}

// Index returns the view that NumPy's basic indexing gives.
func (v View) Index(items []Item) (View, error) {
	shape := v.Shape()
	spare, err := unnamedAxes(items, shape)
	if err != nil {
		return View{}, err
	}
	outer, axis := View{Origin: make([]int, len(shape))}, 0
	keep := func(count int) {
		for range count {
			outer.Axes = append(outer.Axes, Axis{axis, 1, shape[axis]})
			axis++
		}
	}
	for _, item := range items {
		switch item.Kind {
		case Ellipsis:
			keep(spare)
		case NewAxis:
			outer.Axes = append(outer.Axes, Axis{NoAxis, 1, 1})
		case Pick:
			if item.Start < -shape[axis] || item.Start >= shape[axis] {
				return View{}, OutOfRange(item.Start, axis, shape[axis])
			}
			outer.Origin[axis] = modulo(item.Start, shape[axis])
			axis++
		case Slice:
			if item.Step == 0 {
				return View{}, fmt.Errorf("the step of the slice on axis %d is 0", axis)
			}
			first, count := item.clamp(shape[axis])
			outer.Axes, outer.Origin[axis] = append(outer.Axes, Axis{axis, item.Step, count}), first
			axis++
		}
	}
	keep(len(shape) - axis)
	return v.Through(outer), CheckShape(outer.Shape())
}

// OutOfRange is the error for an index that an axis lacks.
func OutOfRange[I int | int64 | uint64](index I, axis, length int) error {
	return fmt.Errorf("index %d is out of range for axis %d with length %d", index, axis, length)
}

// unnamedAxes returns how many axes of a shape an index leaves out, for which its "..." stands.
func unnamedAxes(items []Item, shape []int) (int, error) {
	named, ellipses := 0, 0
	for _, item := range items {
		switch item.Kind {
		case Pick, Slice:
			named++
		case Ellipsis:
			ellipses++
		}
	}
	if ellipses > 1 {
		return 0, errors.New(`an index can have only one "..."`)
	}
	if named > len(shape) {
		return 0, fmt.Errorf("too many indices: %d for shape %v", named, shape)
	}
	return len(shape) - named, nil
}

// clamp returns a slice's first index and its number of indices on an axis, as Python does.
func (item Item) clamp(length int) (first, count int) {
	low, high := 0, length
	if item.Step < 0 {
		low, high = -1, length-1
	}
	bound := func(given, open int) int {
		if given == Open {
			return open
		}
		if given < 0 {
			given += length
		}
		return min(max(given, low), high)
	}
	if item.Step > 0 {
		if start, stop := bound(item.Start, low), bound(item.Stop, high); start < stop {
			return start, (stop-start-1)/item.Step + 1
		}
	} else if start, stop := bound(item.Start, high), bound(item.Stop, low); start > stop {
		return start, (stop-start+1)/item.Step + 1
	}
	return 0, 0
}
