package terminal

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func historyWith(t *testing.T, content string) *history {
	t.Helper()
	h := &history{filepath.Join(t.TempDir(), "history.jsonl")}
	if err := os.WriteFile(h.path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return h
}

func expectCells(t *testing.T, h *history, want ...string) {
	t.Helper()
	if got, err := h.load(); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %.200q, %v; want %q", got, err, want)
	}
}

func TestAStoredHistoryOpens(t *testing.T) {
	expectCells(t, &history{"testdata/history_v1.jsonl"}, "a := xp.Arange(20)", "if 1 < 2 {\n\tprintln(\"é\")\n}")
}

func TestATornRecordCostsAWarningAndNoOtherCell(t *testing.T) {
	h := historyWith(t, `{"v":1,"cell":"first"}`+"\n"+`{"v":1,"ce`)
	if cells, err := h.load(); err == nil || len(cells) != 1 {
		t.Errorf("got %q, warning %v", cells, err)
	}
	if err := h.add("two\nlines", time.Now()); err != nil {
		t.Fatal(err)
	}
	expectCells(t, h, "first", "two\nlines")
}

func TestOnlyTheEndOfALongHistoryIsRead(t *testing.T) {
	expectCells(t, historyWith(t, `{"v":1,"cell":"`+strings.Repeat("x", maxLoadedBytes)+`"}`+"\n"+`{"v":1,"cell":"last"}`), "last")
}

func TestAHugeCellDoesNotCrowdOutTheOthers(t *testing.T) {
	h := historyWith(t, `{"v":1,"cell":"first"}`+"\n")
	if huge, small := h.add(strings.Repeat("x", maxLoadedBytes), time.Now()), h.add("last", time.Now()); huge == nil || small != nil {
		t.Errorf("warnings %v and %v", huge, small)
	}
	expectCells(t, h, "first", "last")
}

func TestPromptsAtOnceLoseNothing(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	const prompts, each = 4, 50
	var running sync.WaitGroup
	for p := range prompts {
		running.Go(func() {
			h, _, _ := openHistory()
			for i := range each {
				if err := h.add(fmt.Sprint(p, i, strings.Repeat("\n", 3000)), time.Now()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	_, cells, err := openHistory()
	slices.Sort(cells)
	if got := len(slices.Compact(cells)); err != nil || got != prompts*each {
		t.Errorf("%d cells, warning %v", got, err)
	}
}

func TestAnUnwritableHistoryWarnsOnce(t *testing.T) {
	h := &history{filepath.Join(historyWith(t, "").path, "under a file")}
	if first, second := h.add("1", time.Now()), h.add("2", time.Now()); first == nil || second != nil {
		t.Errorf("warnings %v and %v", first, second)
	}
}
