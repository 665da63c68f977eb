package syntax

import (
	"cmp"
	"errors"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	curlyDouble = "“”„‟«»″"
	curlySingle = "‘’‚‛′´"
)

// checkCharacters names the first character that came from slides, a word processor or Python.
func (s source) checkCharacters() error {
	if strings.HasPrefix(s.Text, "\xff\xfe") || strings.HasPrefix(s.Text, "\xfe\xff") {
		return s.errorf(0, "the text is in UTF-16; save it as UTF-8")
	}
	for _, l := range s.lexemes {
		at := 0
		if l.unclosed() && l.text[0] != '`' {
			at = strings.IndexAny(l.text, curlyDouble+curlySingle)
		} else if l.token != token.ILLEGAL {
			continue
		}
		if at < 0 {
			return nil // the parser reports it, and what follows is cut into the wrong tokens
		}
		r, _ := utf8.DecodeRuneInString(l.text[at:])
		if r == '#' {
			return s.errorf(l.offset, "# does not start a comment in Go; use //")
		}
		if what, remedy := lookalike(r); what != "" {
			return s.errorf(l.offset+at, "%s (%#U), as pasted from slides or a document; %s", what, r, remedy)
		}
	}
	return nil
}

func lookalike(r rune) (what, remedy string) {
	switch {
	case strings.ContainsRune(curlyDouble, r):
		return "curly quote", `type a straight quote (") instead`
	case strings.ContainsRune(curlySingle, r):
		return "curly quote", `type a straight quote instead: " for a string, ' for a rune`
	case r == '−', unicode.Is(unicode.Pd, r):
		return "typographic minus or dash", "type - instead"
	case r == '…':
		return "typographic ellipsis", "type three dots instead"
	case r == '×', r == '∗':
		return "typographic times sign", "type * instead"
	case unicode.Is(unicode.Z, r):
		return "non-breaking or special space", "type a plain space instead"
	case unicode.Is(unicode.Cf, r):
		return "invisible character", "delete it"
	}
	return "", ""
}

// pythonisms are tried in order on a line that does not parse. They see its tokens with a space after
// each, a string as S and a rune as C. They are compiled only then, which keeps the start quick.
var pythonisms = []struct{ pattern, remedy string }{
	{`^(import \w+ (as|\.|;)|from \w+ )`, `arrays are in xp, which needs no import; Go imports with import "path"`},
	{`^def \w+ \(`, "a function is func name(x *xp.Array) *xp.Array { … }"},
	{`\bfor [\w ,]+ in `, "a loop is for i := range n { … }"},
	{`\blambda\b`, "a function literal is func(x float64) float64 { return … }"},
	{`[\w)\]] and [\w(!-]`, "and is Python's: write (m) & (k) for arrays, and && for bools"},
	{`[\w)\]] or [\w(!-]`, "or is Python's: write (m) | (k) for arrays, and || for bools"},
	{`(^|[;{] )~ `, "~ is Python's; write !m for a mask, or ^a for the bits of integers"},
	{`\bnot \w`, "not is Python's: write !m"},
	{`^(if|else|elif|while|for)\b.* ?: $`, "a block goes in braces: if x { … } else { … }, for x { … }"},
	{`(^|[(=,\[+*/-] )\[ (\[ )*(- )?[\w.]+ (,|\] ([)\];,]|$))`, "a list is a Go slice with its type, as in []float64{1, 2, 3}; xp.From makes an array of it"},
	{`[(,] \w+ = `, "Go has no keyword arguments; pass the value alone, as in a.Sum(0) or xp.Zeros(3, xp.Float32)"},
	{`\( \( [\w.]+ ,`, "Go has no tuples; pass the numbers one by one, as in xp.Zeros(3, 4)"},
}

const noTuples = "; Go has no tuples: to show several values write fmt.Println(x, y)"

// explain adds the remedy to a syntax error that looks like a habit from Python.
func (s source) explain(fault *scanner.Error) error {
	if strings.Contains(fault.Msg, "max nesting depth") {
		fault.Msg = tooDeep
		return fault
	}
	if fault.Msg == "illegal rune literal" {
		fault.Msg += "; a string goes in double quotes"
		return fault
	}
	line := s.tokensOn(fault.Pos.Line)
	if strings.Contains(line, "@") && !strings.Contains(line, "%") {
		fault.Msg = strings.NewReplacer("'%'", "'@'", "'%='", "'@='").Replace(fault.Msg)
	}
	for _, habit := range pythonisms {
		if regexp.MustCompile(habit.pattern).MatchString(line) {
			fault.Msg += "; " + habit.remedy
			return fault
		}
	}
	if strings.HasPrefix(fault.Msg, "expected 1 expression") || fault.Msg == "expected ')', found ','" && strings.HasPrefix(line, "(") {
		fault.Msg += noTuples
	}
	return fault
}

// IsTuple reports whether an error is that of a statement such as x, y or (x, y), which lists several expressions.
func IsTuple(err error) bool {
	fault, ok := errors.AsType[*scanner.Error](err)
	return ok && strings.HasSuffix(fault.Msg, noTuples)
}

func (s source) tokensOn(line int) string {
	var text strings.Builder
	for _, l := range s.lexemes {
		switch {
		case s.position(l.offset).Line != line:
		case l.token == token.STRING:
			text.WriteString("S ")
		case l.token == token.CHAR:
			text.WriteString("C ")
		case l.token == token.SEMICOLON:
			text.WriteString("; ")
		default:
			text.WriteString(cmp.Or(l.text, l.token.String()) + " ")
		}
	}
	return text.String()
}
