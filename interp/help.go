package interp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/suggest"
)

// ipythonMagics has what to type here for magics that IPython has.
var ipythonMagics = map[string]string{
	"%whos": "%who", "%hist": "%history", "%pinfo": "?NAME", "%magic": "%help", "%lsmagic": "%help", "%ls": "!ls", "%pwd": "!pwd",
	"%cat": "!cat", "%cd": `os.Chdir("FOLDER")`, "%env": `os.Setenv("NAME", "VALUE")`, "%%time": "%time", "%%timeit": "%timeit",
}

func (s *Session) unknownMagic(name string) error {
	if name == "%" {
		return errors.New("a magic's name follows the % at once, as in %help")
	}
	if meant := cmp.Or(ipythonMagics[name], suggest.Closest(name, append(s.magicNames(), "%exit"))); meant != "" {
		return fmt.Errorf("unknown magic %s; did you mean %s?", name, meant)
	}
	return fmt.Errorf("unknown magic %s; %%help lists them", name)
}

func (s *Session) help(c command) error {
	if c.text != "" {
		if _, ok := s.findMagic("%" + c.text); ok {
			c.text = "%" + c.text
		}
		return s.lookUp(c)
	}
	s.print(s.style().Wrap("A cell is Go, with operators and NumPy's indices on arrays. xp, collective and " +
		"the standard library need no import: try a := xp.Arange(20), and then a[1:] * 2.\n" +
		"The last expression is shown, and kept as _ and Out[n]. A final ; shows nothing.\n\n"))
	var rows []string
	for _, m := range s.magics() {
		rows = append(rows, "  "+m.signature()+"\t"+m.summary)
	}
	s.printColumns(rows)
	return nil
}

func (s *Session) magicPage(m magic) string {
	return page(m.signature(), strings.ToUpper(m.summary[:1])+m.summary[1:]+".", s.flow(m.details))
}
