package plan

import (
	"strconv"
	"strings"
)

// maxNamed is the most numbers that a layout's name spells out in one list.
const maxNamed = 64

// String returns the layout in words: "split(0)", "pencil(0,whole) grid 2×2", "cyclic(0,8)", "on(1)",
// "replicated on 0,2", "index map of 6 blocks order 1,0".
func (l Layout) String() string {
	text := l.ruleName()
	if l.sizes != nil {
		text += " sizes " + joinInts(l.sizes, ",")
	}
	if l.grid != nil {
		text += " grid " + joinInts(l.grid, "×")
	}
	if l.devices != nil && l.rule != single && l.rule != mapped {
		text += " on " + deviceList(l.devices)
	}
	if l.order != nil {
		text += " order " + joinInts(l.order, ",")
	}
	return text
}

func (l Layout) ruleName() string {
	axes := joinNamed(l.gridAxes(), ",", Unsplit, "whole")
	switch l.rule {
	case split:
		return "split(" + axes + ")"
	case pencil:
		return "pencil(" + axes + ")"
	case cyclic:
		return "cyclic(" + axes + "," + strconv.Itoa(l.run) + ")"
	case single:
		return "on(" + deviceList(l.devices) + ")"
	case replicated:
		return "replicated"
	}
	if blocks := len(l.indices) + len(l.homes); blocks != 1 {
		return "index map of " + strconv.Itoa(blocks) + " blocks"
	}
	return "index map of 1 block"
}

func deviceList(devices []int) string { return joinNamed(devices, ",", Host, "host") }

func joinInts(numbers []int, separator string) string {
	return joinNamed(numbers, separator, Unsplit, strconv.Itoa(Unsplit))
}

// joinNamed joins numbers, of which one has a name.
func joinNamed(numbers []int, separator string, special int, name string) string {
	var words []string
	for i, number := range numbers {
		switch {
		case i == maxNamed:
			return strings.Join(words, separator) + separator + "…"
		case number == special:
			words = append(words, name)
		default:
			words = append(words, strconv.Itoa(number))
		}
	}
	return strings.Join(words, separator)
}
