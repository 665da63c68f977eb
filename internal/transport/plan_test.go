package transport

import (
	"fmt"
	"strings"
	"testing"
)

func TestAllRanksComeToTheBestRouteThatAllHave(t *testing.T) {
	full, cpu := offer{GPUs: []string{"a"}, Aware: true}, offer{GPUs: []string{""}, NoNCCL: "none"}
	aware, plain := offer{Host: "n1", GPUs: []string{"b"}, Aware: true, NoNCCL: "no NCCL"}, offer{Host: "n2", GPUs: []string{"c"}}
	with := func(o offer, setting string) offer { o.Setting = setting; return o }
	for want, offers := range map[string][]offer{
		"NCCL [0 -1 1]":           {full, cpu, plain},
		"NCCL [0 1 0 2]":          {{GPUs: []string{"a", "b", "a"}}, full},
		"CUDA-aware MPI [0 1 -1]": {full, aware, cpu},
		"CUDA-aware MPI [0 1]":    {with(full, "cuda-mpi"), full},
		"staged MPI [0 1]":        {aware, plain},
		"staged MPI [0 1 2]":      {full, with(full, "staged-mpi"), full},
		"staged MPI [-1 0]":       {cpu, full},
		"asks for NCCL, which rank 1 on n1 cannot use: no NCCL": {with(full, "nccl"), aware},
		"the MPI of rank 1 on n2 does not report":               {with(full, "cuda-mpi"), plain},
		"rank 0 has NCCL 2.28.3 and rank 1 on n has 2.28.9":     {{GPUs: []string{"a"}, NCCL: "2.28.3"}, {Host: "n", GPUs: []string{"b"}, NCCL: "2.28.9"}},
		`is "ucx", but must be`:                                 {cpu, with(cpu, "ucx")},
		"for staged MPI on rank 1, and for NCCL":                {with(full, "nccl"), with(full, "staged-mpi")},
	} {
		p, err := decide(offers)
		if got := fmt.Sprint(p.Route, " ", p.Seats); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
}

func TestOnlyRanksThatShareAGPUPassForHostsOfTheirOwn(t *testing.T) {
	on := func(host string, gpus ...string) offer { return offer{Host: host, GPUs: gpus} }
	for want, offers := range map[string][]offer{
		"map[]": {on("n", "a", "a"), on("n", "b"), on("n", ""), on("n", "")},
		"map[NCCL_HOSTID:n-rank-0 NCCL_SOCKET_IFNAME:lo]": {on("n", "a"), on("n", "a")},
		"map[NCCL_HOSTID:n-rank-0]":                       {on("n", "a"), on("n", "a"), on("m", "b")},
		"map[NCCL_SOCKET_IFNAME:lo]":                      {on("n", "b"), on("n", "a"), on("n", "a")},
	} {
		if got := fmt.Sprint(disguise(offers, 0)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
