package editor

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/chzyer/readline"

	"github.com/xrepl-go/xrepl/internal/display"
)

const (
	maxMenuRows = 8
	menuGutter  = 2
)

// menu is the candidates that Tab has listed, and then goes through.
type menu struct {
	origin     text // with their common prefix
	start      int  // of what a candidate replaces
	candidates []string
	chosen     int // -1 before the first
}

func (d *draft) tab() {
	t := d.text()
	if inIndentation(t) {
		d.WriteRune('\t')
		return
	}
	start, candidates := d.language.Complete(t.String(), len(t.before))
	if len(candidates) == 0 {
		return
	}
	// Candidates may differ from what was typed, in case for one; then that stays until one is chosen.
	if common := commonPrefix(candidates); len(candidates) == 1 || len(common) >= len(t.before)-start {
		t.before = t.before[:start] + common
		d.set(t)
	}
	if len(candidates) > 1 {
		d.menu = &menu{origin: t, start: start, candidates: candidates, chosen: -1}
	}
}

func (d *draft) shiftTab() {
	t := d.text()
	if !inIndentation(t) {
		d.note = d.language.Inspect(t.String(), len(t.before))
	} else if strings.HasSuffix(t.before, "\t") {
		d.Backspace()
	}
}

func commonPrefix(words []string) string {
	prefix := words[0]
	for _, word := range words[1:] {
		for !strings.HasPrefix(word, prefix) {
			_, size := utf8.DecodeLastRuneInString(prefix)
			prefix = prefix[:len(prefix)-size]
		}
	}
	return prefix
}

// menuTakes reports whether a key belongs to the menu. Any other closes it, and then has its usual meaning.
func (d *draft) menuTakes(key rune) bool {
	m := d.menu
	switch key {
	case readline.CharTab, readline.CharNext:
		m.chosen = (m.chosen + 1) % len(m.candidates)
	case keyShiftTab, readline.CharPrev:
		m.chosen = (max(m.chosen, 0) + len(m.candidates) - 1) % len(m.candidates)
	case keyEscape, readline.CharBell:
		d.menu = nil
		d.set(m.origin)
		return true
	default:
		d.menu = nil
		return key == keyEnter && m.chosen >= 0
	}
	d.set(text{m.origin.before[:m.start] + m.candidates[m.chosen], m.origin.after})
	return true
}

// rows lists the page of candidates that has the chosen one, in columns, on at most height rows.
func (m *menu) rows(style display.Style, height int) []row {
	room, widest := style.Width-1, 0
	labels := m.labels(room)
	for _, label := range labels {
		widest = max(widest, label.width)
	}
	across := max((room+menuGutter)/(widest+menuGutter), 1)
	down := min((len(labels)+across-1)/across, maxMenuRows, max(height-1, 1))
	first := max(m.chosen, 0) / (across * down) * (across * down)
	page := labels[first:min(first+across*down, len(labels))]

	var rows []row
	for i, label := range page {
		if i < down {
			rows = append(rows, row{})
		}
		if first+i == m.chosen {
			label.text = style.Marked(label.text)
		}
		r, column := &rows[i%down], i/down*(widest+menuGutter)
		*r = row{r.text + strings.Repeat(" ", column-r.width) + label.text, column + label.width}
	}
	if len(page) < len(labels) {
		rows = append(rows, remark(style, fmt.Sprintf("%d-%d of %d; type more, or Tab goes on", first+1, first+len(page), len(labels))))
	}
	return rows
}

// labels returns the candidates without the folder that they share, if they are paths.
func (m *menu) labels(room int) []row {
	folder := strings.LastIndexByte(commonPrefix(m.candidates), '/') + 1
	labels := make([]row, len(m.candidates))
	for i, candidate := range m.candidates {
		labels[i] = clipped(candidate[folder:], room)
	}
	return labels
}
