package lessons

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// A block is a paragraph, a heading, a fence or the like, at the top level of a file.
type block struct {
	line     int
	source   string // as written, with the empty lines after it
	level    int    // of a heading
	language string // of a fence
	content  string // of either
	kind     ast.NodeKind
}

func blocksOf(markdown string) (blocks []block) {
	source, end := []byte(markdown), len(markdown)
	for node := parseMarkdown(source).LastChild(); node != nil; node = node.PreviousSibling() {
		if node.Pos() < 0 || node.Pos() >= end {
			continue
		}
		start := strings.LastIndexByte(markdown[:node.Pos()], '\n') + 1
		b := block{source: strings.TrimRight(markdown[start:end], "\n") + "\n\n", kind: node.Kind(), line: strings.Count(markdown[:start], "\n") + 1}
		switch node := node.(type) {
		case *ast.Heading:
			b.level, b.content = node.Level, strings.Join(strings.Fields(string(node.Lines().Value(source))), " ")
		case *ast.FencedCodeBlock:
			b.language, b.content = strings.ToLower(string(node.Language(source))), strings.TrimSpace(string(node.Lines().Value(source)))
		}
		blocks, end = append(blocks, b), start
	}
	slices.Reverse(blocks)
	return blocks
}

// under cuts blocks before each heading of a level. The first group is what precedes them all.
func under(blocks []block, level int) [][]block {
	groups := [][]block{nil}
	for _, b := range blocks {
		if b.level == level {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], b)
	}
	return groups
}

func sourceOf(blocks []block) (source string) {
	for _, b := range blocks {
		source += b.source
	}
	return source
}

// checkFences finds a fence that has swallowed the text after it.
func (l *lesson) checkFences(blocks []block) error {
	for _, b := range blocks {
		if b.kind != ast.KindFencedCodeBlock {
			continue
		}
		source := strings.TrimSpace(b.source)
		marks := source[:len(source)-len(strings.TrimLeft(source, source[:1]))]
		// The end of a later block closes it too, but that one's opening then lies within it.
		if !strings.HasSuffix(source[len(marks):], marks) || strings.Contains("\n"+b.content, "\n"+marks) {
			return l.errorAt(b.line, "this block is never closed; end it with a line of %s", marks)
		}
	}
	return nil
}
