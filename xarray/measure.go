package xarray

import (
	"fmt"
	"strings"
	"time"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/cost"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

// Transfer is the elements that went from one device to another, or to or from Host, in one step.
type Transfer struct {
	From, To int
	Bytes    int64
	Step     int    // from 1; transfers of one step can run at once
	Reason   string // "halo of Add"
}

// Stats is what some work cost.
type Stats struct {
	Moved     int64      // bytes of elements from one device to another, by whatever route
	HostMoved int64      // bytes of elements to and from Host or Go values
	Overhead  int64      // bytes of indices, counts and other bookkeeping
	Transfers []Transfer // of elements: their bytes add up to Moved + HostMoved
	Kernels   int        // launches that compute, over all devices
	Compiles  int        // kernels compiled, not found in a cache

	Elapsed time.Duration // wall time, with the devices waited for
	Modeled time.Duration // no measurement: the time that the machine of --topology or XREPL_TOPOLOGY would take
}

// Measure runs f, computes each Pending array that f made and no later operation used, and waits.
// It counts the work of every goroutine meanwhile. A copy staged through host memory is one Transfer.
func Measure(f func()) Stats {
	NumDevices() // opening the devices is no part of f's time
	check("Measure", engine.Sync())
	clock := cost.NewClock(engine.Topology())
	meter := engine.StartWatch(&exchange.Detail{Spill: clock.Run, Transfers: true})
	defer meter.Stop()
	start := time.Now()
	f()
	check("Measure", engine.Do("Measure", meter.Complete))
	check("Measure", engine.Sync())
	elapsed, counted := time.Since(start), meter.Stop()
	clock.Run(counted.Journal)
	s := Stats{counted.Moved, counted.HostMoved, counted.Overhead, nil, counted.Kernels, counted.Compiles, elapsed, clock.Total()}
	for _, t := range counted.Transfers {
		s.Transfers = append(s.Transfers, Transfer(t))
	}
	return s
}

// String returns the totals, and the bytes for each pair of devices with their reasons.
func (s Stats) String() string {
	totals := fmt.Sprintf("moved %s between devices and %s to and from the host; overhead %s; %d kernels, %d compiled; %v; modelled %v\n",
		bytesize.Format(s.Moved), bytesize.Format(s.HostMoved), bytesize.Format(s.Overhead), s.Kernels, s.Compiles, s.Elapsed, s.Modeled)
	var tally exchange.Tally
	for _, t := range s.Transfers {
		tally.Add(exchange.Transfer(t))
	}
	flows, names := engine.WithRoutes(tally.Flows()), map[int]string{}
	for _, f := range flows {
		names[f.From], names[f.To] = deviceInfo("String", f.From).Name, deviceInfo("String", f.To).Name
	}
	return strings.TrimSuffix(totals+display.Flows(flows, names, display.Style{}), "\n")
}
