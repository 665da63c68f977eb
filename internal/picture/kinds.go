package picture

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

// A kind is the entries that have one name.
type kind struct {
	name     string
	transfer bool
	letter   rune
	first    int // entry
	count    int
	bytes    int64
	time     time.Duration
}

const (
	maxKinds   = 10
	otherKinds = '·'
)

// classify gives letters to the kinds that take longest, in the order of their first entries.
func (c *chart) classify() {
	known := map[kind]*kind{}
	for i := range c.Journal {
		e := &c.Journal[i]
		key := kind{transfer: e.Activity == exchange.Sends, letter: otherKinds}
		key.name = exchange.WithoutStep(nameOf(e))
		if known[key] == nil {
			known[key] = new(key)
			known[key].first = i
		}
		k := known[key]
		k.count, k.bytes, k.time = k.count+1, k.bytes+e.Bytes, k.time+c.Spans[i].End-c.Spans[i].Start
		c.kinds = append(c.kinds, k)
	}
	longest := slices.SortedFunc(maps.Values(known), func(a, b *kind) int { return cmp.Or(cmp.Compare(b.time, a.time), a.first-b.first) })
	letters := map[bool]rune{false: 'A', true: 'a'}
	for _, k := range slices.SortedFunc(slices.Values(longest[:min(len(longest), maxKinds)]), func(a, b *kind) int { return a.first - b.first }) {
		k.letter = letters[k.transfer]
		letters[k.transfer]++
		amount := display.Counted(k.count, "kernel")
		if k.transfer {
			amount = display.Bytes(k.bytes) + " in " + display.Counted(k.count, "transfer")
		}
		c.legend = append(c.legend, remark(fmt.Sprintf("%c = %s (%s)", k.letter, shorten(k.name, 36), amount)))
	}
	if len(longest) > maxKinds {
		c.legend = append(c.legend, remark(fmt.Sprintf("%c = %s", otherKinds, display.Counted(len(longest)-maxKinds, "other kind"))))
	}
}

func nameOf(e *exchange.Entry) string {
	switch name := e.Name(); {
	case e.Activity != exchange.Sends || e.Cargo != exchange.Overhead:
		return name
	case name == "":
		return "indices or counts"
	default:
		return "indices or counts of " + name
	}
}
