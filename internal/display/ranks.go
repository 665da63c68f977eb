package display

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// maxHosts is how many a table names.
const maxHosts = 4

// servers says which ranks of a job hold an array's blocks: "ranks 0-7 on node1; rank 8 on node2". Without a job it is empty.
func servers(a snapshot.Array) string {
	hostOf := map[int]string{}
	for _, b := range a.Blocks {
		if b.Host != "" {
			hostOf[b.Rank] = b.Host
		}
	}
	var parts []string
	ranksOn := map[string][]int{}
	for _, rank := range slices.Sorted(maps.Keys(hostOf)) {
		host := hostOf[rank]
		if ranksOn[host] == nil {
			parts = append(parts, host)
		}
		ranksOn[host] = append(ranksOn[host], rank)
	}
	for i, host := range parts {
		parts[i] = listRanks(ranksOn[host]) + " on " + host
	}
	if len(parts) > maxHosts {
		parts = append(parts[:maxHosts-1], fmt.Sprintf("%s %d more hosts", ellipsis, len(parts)-maxHosts+1))
	}
	return strings.Join(parts, "; ")
}

func serversLine(a snapshot.Array, s Style) (lines []line) {
	for text := range strings.Lines(Style{Width: max(s.Width-len(indent), 0)}.Wrap(servers(a))) {
		lines = append(lines, line{{indent + strings.TrimSpace(text), faint}})
	}
	return lines
}

// listRanks lists ascending ranks: "rank 3", "ranks 0-3, 8".
func listRanks(ranks []int) string {
	if len(ranks) == 1 {
		return fmt.Sprint("rank ", ranks[0])
	}
	return "ranks " + strings.Join(runsOf(ranks), ", ")
}
