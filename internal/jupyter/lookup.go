package jupyter

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// offset returns the cursor in bytes, as a session counts.
func (c content) offset() int {
	points := []rune(c.Code)
	return len(string(points[:min(max(c.Cursor, 0), len(points))]))
}

func (k *kernel) complete(c content) object {
	end := c.offset()
	found := k.session.Complete(c.Code, end)
	return object{
		"matches": append([]string{}, found.Candidates...), "metadata": object{},
		"cursor_start": utf8.RuneCountInString(c.Code[:found.Start]), "cursor_end": utf8.RuneCountInString(c.Code[:end]),
	}
}

func (k *kernel) inspect(c content) object {
	about, data := k.session.Inspect(c.Code, c.offset()), object{}
	if about != "" {
		data["text/plain"] = about
	}
	return object{"found": about != "", "data": data, "metadata": object{}}
}

// historyQuery chooses among the cells that this kernel has run. It keeps no earlier sessions.
type historyQuery struct {
	Access  string `json:"hist_access_type"`
	Session int    `json:"session"`
	Start   int    `json:"start"`
	Stop    int    `json:"stop"`
	Last    int    `json:"n"`
	Pattern string `json:"pattern"`
	Output  bool   `json:"output"`
}

// thisSession is the number of a kernel's own session in a history. A query may also call it 0.
const thisSession = 1

var wildcards = strings.NewReplacer(`\\`, `\\`, `\*`, `.*`, `\?`, `.`)

func (q historyQuery) choose(cells []string) [][]any {
	chosen := func(int) bool { return true }
	switch q.Access {
	case "range":
		chosen = func(n int) bool {
			return (q.Session == 0 || q.Session == thisSession) && n >= q.Start && (n < q.Stop || q.Stop == 0)
		}
	case "search":
		pattern, err := regexp.Compile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(q.Pattern)) + "$")
		chosen = func(n int) bool { return err == nil && (q.Pattern == "" || pattern.MatchString(cells[n-1])) }
	}
	entries := [][]any{}
	for i, code := range cells {
		if !chosen(i + 1) {
			continue
		}
		entry := []any{thisSession, i + 1, code}
		if q.Output {
			entry[2] = []any{code, nil}
		}
		entries = append(entries, entry)
	}
	if q.Last > 0 {
		entries = entries[max(len(entries)-q.Last, 0):]
	}
	return entries
}
