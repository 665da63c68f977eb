package lessons

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/xrepl-go/xrepl/internal/display"
)

// maxWidth keeps lines easy to read on a wide terminal.
const maxWidth = 80

// dialect has tables, and no HTML within a line, so that <Tab> stays text.
func dialect() goldmark.Markdown {
	inline := slices.DeleteFunc(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool { return p.Value == parser.NewRawHTMLParser() })
	return goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(inline...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))))
}

func parseMarkdown(source []byte) ast.Node { return dialect().Parser().Parse(text.NewReader(source)) }

// renderHTML returns Markdown as a notebook shows it. Like a terminal, it leaves out blocks of HTML.
func renderHTML(markdown string) string {
	var page strings.Builder
	_ = dialect().Convert([]byte(markdown), &page) // a strings.Builder does not fail
	return page.String()
}

func widthOf(style display.Style) int { return min(cmp.Or(style.Width, maxWidth), maxWidth) }

// render returns Markdown as a terminal shows it.
func render(markdown string, style display.Style) string {
	r := renderer{[]byte(printable(markdown)), style}
	return r.children(parseMarkdown(r.source), widthOf(style), "\n\n")
}

// printable keeps a file from giving orders to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

type renderer struct {
	source []byte
	style  display.Style
}

func (r renderer) children(parent ast.Node, width int, gap string) string {
	var blocks []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if block := r.block(node, width); block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, gap)
}

func (r renderer) block(node ast.Node, width int) string {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		return wrap(r.inline(node), width)
	case *ast.Heading:
		return r.style.Strong(wrap(r.inline(node), width))
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		code := strings.ReplaceAll(strings.TrimRight(string(node.Lines().Value(r.source)), "\n"), "\t", "    ")
		if fence, ok := node.(*ast.FencedCodeBlock); ok && string(fence.Language(r.source)) == "go" {
			code = r.style.Code(code)
		}
		return hang("    ", "    ", code)
	case *ast.Blockquote:
		return hang("  ", "  ", r.children(node, width-2, "\n\n"))
	case *ast.List:
		var items []string
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			mark := "  - "
			if node.IsOrdered() {
				mark = fmt.Sprintf("  %d. ", node.Start+len(items))
			}
			items = append(items, hang(mark, strings.Repeat(" ", len(mark)), r.children(item, width-len(mark), "\n")))
		}
		return strings.Join(items, "\n")
	case *table.Table:
		return r.table(node, width)
	}
	return ""
}

// table wraps its last column, which is where sentences stand.
func (r renderer) table(node *table.Table, width int) string {
	var rows [][]string
	widths := make([]int, len(node.Alignments))
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			text := r.inline(cell)
			widths[len(cells)] = max(widths[len(cells)], columns(text))
			cells = append(cells, text)
		}
		rows = append(rows, cells)
	}
	var lines []string
	for _, cells := range rows {
		head, last := "  ", len(cells)-1
		for i, cell := range cells[:last] {
			head += strings.ReplaceAll(cell, glue, " ") + strings.Repeat(" ", widths[i]-columns(cell)+2)
		}
		lines = append(lines, hang(head, strings.Repeat(" ", columns(head)), wrap(cells[last], width-columns(head))))
	}
	lines[0] = r.style.Strong(lines[0])
	return strings.Join(lines, "\n")
}

func (r renderer) inline(parent ast.Node) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			if value := node.Value(r.source); node.IsRaw() {
				out.WriteString(strings.ReplaceAll(string(value), "\n", " "))
			} else {
				out.WriteString(printable(html.UnescapeString(string(util.UnescapePunctuations(value)))))
			}
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.CodeSpan:
			code := r.inline(node)
			if columns(code) < widthOf(r.style)/2 {
				code = strings.ReplaceAll(code, " ", glue)
			}
			if !r.style.Color {
				code = "`" + code + "`"
			}
			out.WriteString(r.style.Token(code, display.Number))
		case *ast.Emphasis:
			out.WriteString(r.style.Strong(r.inline(node)))
		case *ast.Link:
			fmt.Fprintf(&out, "%s (%s)", r.inline(node), node.Destination)
		case *ast.AutoLink:
			out.Write(node.URL(r.source))
		default:
			out.WriteString(r.inline(node))
		}
	}
	return out.String()
}
