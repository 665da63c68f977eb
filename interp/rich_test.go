package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestRichOutputKeepsItsPlaceAmongPrintedText(t *testing.T) {
	var out strings.Builder
	s := interp.NewSession(interp.Options{Stdout: &out, Show: func(output interp.Rich) {
		headline, _, _ := strings.Cut(output.Text, "\n")
		fmt.Fprintf(&out, "<%s, result %t>\n", headline, output.Result)
	}})
	execute(t, s, `a := xp.Arange(4, xp.Int32); fmt.Fprintln(os.Stdout, "first"); 6 * 7`)
	execute(t, s, `a[1:] + a[:-1]`)
	const want = `first
<a: int32[4]  split(0)  16 B, result false>
<42, result true>
<int32[3]  split(0) sizes 1,2  12 B, result true>
a: block 0 Modified → Shared
moved 4 B in 1 transfer
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
