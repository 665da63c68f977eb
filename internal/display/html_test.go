package display

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

func TestAnHTMLTableHasTheWordsOfTheText(t *testing.T) {
	copied, partial := arange(40, 20), arange(2, 3)
	for device := range 8 {
		copied.Blocks[0].Copies = append(copied.Blocks[0].Copies, copyOn(device+1, coherence.Shared, plan.Span(4, 5)))
	}
	partial.Mode, partial.Combined = "sum", snapshot.Sample{Head: int32s(0, 3)}
	const name = `<b onclick="x">&amp;`
	for _, a := range []snapshot.Array{arange(4, 5), copied, partial, pendingGrid(3)} {
		page := HTMLTable(name, a, Style{Width: 20})
		text := regexp.MustCompile(`</?span[^>]*>`).ReplaceAllString(page, "")
		text = regexp.MustCompile(`<[^>]*>`).ReplaceAllString(text, " ")
		if want := Table(name, a, Style{}); !slices.Equal(strings.Fields(html.UnescapeString(text)), strings.Fields(want)) {
			t.Errorf("got\n%s\nwant the words of\n%s", page, want)
		}
	}
}

func TestEachDeviceAndStateHasALookOfItsOwnInHTML(t *testing.T) {
	looks := map[string]bool{}
	for id := range deviceColors {
		looks[deviceInk(id).css()] = true
	}
	for state, with := range stateInks {
		if looks[with.css()] = true; !strings.Contains(with.css(), "color:#") {
			t.Errorf("%v has no colour", state)
		}
	}
	if len(looks) != len(deviceColors)+len(stateInks) {
		t.Errorf("some are alike: %v", looks)
	}
}
