package display

import (
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/snapshot"
)

func TestATableSaysWhichRanksHoldItsBlocks(t *testing.T) {
	for hosts, want := range map[string]string{ // a letter for each rank
		"":       "",
		"aaab":   "ranks 0-2 on a; rank 3 on b",
		"baabb":  "ranks 0, 3-4 on b; ranks 1-2 on a",
		"abcdef": "rank 0 on a; rank 1 on b; rank 2 on c; … 3 more hosts",
	} {
		a := snapshot.Array{Blocks: []snapshot.Block{{}}} // Host's
		for rank, host := range strings.Split(hosts, "") {
			a.Blocks = append(a.Blocks, snapshot.Block{Rank: rank, Host: host}, snapshot.Block{Rank: rank, Host: host})
		}
		if got := servers(a); got != want {
			t.Errorf("%s: got %q, want %q", hosts, got, want)
		}
	}
}
