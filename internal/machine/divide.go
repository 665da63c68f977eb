package machine

import (
	"cmp"
	"fmt"
	"slices"
)

// resources is what one rank of a job can reach.
type resources struct {
	Host  string
	Cores string   // names the set
	GPUs  []string // UUIDs, in the order of the rank's driver
	Lack  string   // why there are none
}

// share is what one rank serves.
type share struct {
	request
	gpus        []int // by their places among the rank's own
	gpuSharers  int   // the most ranks that use one of those, with this one
	coreSharers int   // ranks that have the same cores
	neighbours  int   // ranks on the same machine
}

// divide settles a rank's devices. Unless a kind is asked for, a rank without a GPU serves a CPU device.
func divide(asked request, all []resources, rank int) (share, error) {
	s, own := share{request: request{cpus, cmp.Or(asked.count, 1)}}, all[rank]
	for _, other := range all {
		if other.Host == own.Host {
			s.neighbours++
			if other.Cores == own.Cores {
				s.coreSharers++
			}
		}
	}
	lacking := slices.IndexFunc(all, func(r resources) bool { return len(r.GPUs) == 0 })
	switch {
	case asked.kind == cpus, asked.kind == auto && len(own.GPUs) == 0:
		return s, nil
	case asked.kind != auto && lacking >= 0:
		return s, fmt.Errorf("%s: %s", all[lacking].Host, all[lacking].Lack)
	}
	users := map[string]int{}
	for other := range all {
		if all[other].Host == own.Host && len(all[other].GPUs) > 0 {
			for _, uuid := range gpusOf(all, other, asked.count) {
				users[uuid]++
			}
		}
	}
	for _, uuid := range gpusOf(all, rank, asked.count) {
		s.gpus, s.gpuSharers = append(s.gpus, slices.Index(own.GPUs, uuid)), max(s.gpuSharers, users[uuid])
	}
	s.request = request{gpus, cmp.Or(asked.count, len(s.gpus))}
	return s, nil
}

// gpusOf returns a rank's run of the GPUs that it sees, which the ranks that see the same ones divide in their order.
// It takes no more than it has devices for, if their count is given.
func gpusOf(all []resources, rank, count int) []string {
	own, team := all[rank], []int(nil)
	for other, r := range all {
		if r.Host == own.Host && slices.Equal(slices.Sorted(slices.Values(r.GPUs)), slices.Sorted(slices.Values(own.GPUs))) {
			team = append(team, other)
		}
	}
	seen, place := all[team[0]].GPUs, slices.Index(team, rank)
	first := place * len(seen) / len(team)
	length := max(1, (place+1)*len(seen)/len(team)-first)
	return seen[first:][:min(length, cmp.Or(count, length))]
}
