package transport

import (
	"cmp"
	"fmt"
	"slices"
)

// Variable is the environment's choice of a route.
const Variable = "XREPL_TRANSPORT"

// Route is a way between GPUs, by its name in the ledger.
type Route string

// The routes.
const (
	NCCL   Route = "NCCL"
	Aware  Route = "CUDA-aware MPI"
	Staged Route = "staged MPI"
)

var routes = map[string]Route{"nccl": NCCL, "cuda-mpi": Aware, "staged-mpi": Staged}

// ChunkBytes is the most in one message of MPI's through pinned memory.
const ChunkBytes = 4 << 20

// offer is what one rank has.
type offer struct {
	Host    string
	GPUs    []string // the UUID of each device's GPU, or "" for a CPU device
	NCCL    string   // its version
	NoNCCL  string   // why it cannot use NCCL
	Aware   bool     // its MPI is CUDA-aware
	Setting string   // of Variable
}

func (o offer) onGPU() bool { return len(o.GPUs) > 0 && o.GPUs[0] != "" }

// Plan is what the ranks have settled.
type Plan struct {
	Route Route
	// Seats has each device's rank in NCCL's communicator, or NoSeat for a CPU device. NCCL takes a GPU only once
	// from a process, so devices that share one there share a seat.
	Seats []int
	Size  int       // of the communicator
	ID    [128]byte // NCCL's, of the communicator
}

// NoSeat is the seat of a CPU device.
const NoSeat = -1

// seat returns a plan's Seats and Size.
func seat(offers []offer) (seats []int, size int) {
	for _, o := range offers {
		seatOf := map[string]int{"": NoSeat}
		for _, uuid := range o.GPUs {
			if _, ok := seatOf[uuid]; !ok {
				seatOf[uuid], size = size, size+1
			}
			seats = append(seats, seatOf[uuid])
		}
	}
	return seats, size
}

// decide returns the plan that follows from all ranks' offers, but for its ID.
func decide(offers []offer) (p Plan, err error) {
	p.Seats, p.Size = seat(offers)
	var withGPUs []int
	for rank, o := range offers {
		if o.onGPU() {
			withGPUs = append(withGPUs, rank)
		}
	}
	forced, err := forcedBy(offers)
	if p.Route = Staged; err != nil || len(withGPUs) < 2 {
		return p, err
	}
	noNCCL := slices.IndexFunc(offers, func(o offer) bool { return o.onGPU() && o.NoNCCL != "" })
	unaware := slices.IndexFunc(offers, func(o offer) bool { return o.onGPU() && !o.Aware })
	switch {
	case forced == NCCL && noNCCL >= 0:
		err = fmt.Errorf("%s asks for NCCL, which rank %d on %s cannot use: %s", Variable, noNCCL, offers[noNCCL].Host, offers[noNCCL].NoNCCL)
	case forced == Aware && unaware >= 0:
		err = fmt.Errorf("%s asks for CUDA-aware MPI, but the MPI of rank %d on %s does not report that it is; turn its CUDA support on, or choose nccl or staged-mpi",
			Variable, unaware, offers[unaware].Host)
	case forced != "":
		p.Route = forced
	case noNCCL < 0:
		p.Route = NCCL
	case unaware < 0:
		p.Route = Aware
	}
	first := offers[withGPUs[0]].NCCL
	if odd := slices.IndexFunc(offers, func(o offer) bool { return o.onGPU() && o.NCCL != first }); p.Route == NCCL && odd >= 0 {
		err = fmt.Errorf("rank %d has NCCL %s and rank %d on %s has %s, which may hang; set XREPL_NCCL_LIBRARY to one that all have",
			withGPUs[0], first, odd, offers[odd].Host, offers[odd].NCCL)
	}
	return p, err
}

// forcedBy lets one rank's setting count for all, since a launcher may pass the environment to only some.
func forcedBy(offers []offer) (forced Route, err error) {
	for rank, o := range offers {
		route, known := routes[o.Setting]
		switch {
		case o.Setting != "" && !known:
			return "", fmt.Errorf("%s is %q, but must be nccl, cuda-mpi or staged-mpi", Variable, o.Setting)
		case known && forced != "" && route != forced:
			return "", fmt.Errorf("%s asks for %s on rank %d, and for %s on an earlier one", Variable, route, rank, forced)
		}
		forced = cmp.Or(forced, route)
	}
	return forced, nil
}

// disguise returns the environment in which NCCL accepts a rank's GPUs. It refuses two ranks on one GPU, unless
// it takes them for different hosts; it then joins them by sockets.
func disguise(offers []offer, rank int) map[string]string {
	settings, users := map[string]string{}, map[string]int{}
	for _, o := range offers {
		for _, uuid := range slices.Compact(slices.Sorted(slices.Values(o.GPUs))) {
			users[uuid]++
		}
	}
	delete(users, "")
	shares := func(o offer) bool {
		return slices.ContainsFunc(o.GPUs, func(uuid string) bool { return users[uuid] > 1 })
	}
	own := offers[rank]
	if shares(own) {
		settings["NCCL_HOSTID"] = fmt.Sprintf("%s-rank-%d", own.Host, rank)
	}
	if slices.ContainsFunc(offers, shares) && !slices.ContainsFunc(offers, func(o offer) bool { return o.Host != own.Host }) {
		settings["NCCL_SOCKET_IFNAME"] = "lo"
	}
	return settings
}
