package launch

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// execution is one attempt to carry out a schedule.
type execution struct {
	launch   *launch
	schedule *schedule
	op       *engine.Op
	step     *engine.Step
	proven   bool // no device needs a verdict

	targets []targets   // by bundle: where its changes go
	frames  [][][]frame // by bundle, workload and window
}

// build adds the whole launch to the step. With keep, what devices lack of what they read stays there as Shared copies.
func (x *execution) build(keep bool) error {
	reasons := make([]string, len(x.launch.arrays))
	for i := range reasons {
		reasons[i] = x.share(i, keep)
	}
	x.modify()
	for i, reason := range reasons {
		x.frames = append(x.frames, x.open(i, reason))
	}
	orders := make([]order, 0, len(x.schedule.workloads))
	for n := range x.schedule.workloads {
		orders = append(orders, x.orders(n)...)
	}
	if x.proven {
		for _, o := range orders {
			x.step.Call(o.on, o.routine)
		}
		for _, load := range x.schedule.workloads {
			x.step.Weigh(load.device, x.schedule.steps*float64(load.teams*x.launch.Grid.Size))
		}
	} else if err := x.launch.await(x.op, x.step, orders); err != nil {
		return err
	}
	for i := range x.frames {
		x.commit(i)
	}
	return nil
}

// maxKept is the most regions of a window whose halos stay as copies. More would cost the directory longer than they take to fetch.
const maxKept = 256

// share brings the devices what they read of a bundle, if that is to be kept. It returns the ledger's reason for what else
// their windows need.
func (x *execution) share(bundle int, keep bool) (reason string) {
	a, changes := x.launch.arrays[bundle], x.schedule.bundles[bundle].changed != nil
	var wanted plan.Placement
	needed, lacking := 0, 0
	for _, load := range x.schedule.workloads {
		for _, w := range load.windows[bundle] {
			for _, region := range w.reads {
				missing := engine.Lacks(a, load.device, region)
				needed, lacking = needed+region.Size(), lacking+missing
				if missing > 0 && keep && len(w.reads) <= maxKept || changes { // a home that is written in place must also hold what is read there
					wanted = append(wanted, plan.Home{Device: load.device, Region: region})
				}
			}
		}
	}
	reason = x.reason("operand", bundle)
	if lacking > 0 && 2*lacking < needed && x.schedule.bundles[bundle].why == "" {
		reason = x.reason("halo", bundle)
	}
	x.step.Share(a, wanted, reason)
	if changes {
		return x.reasonOfWrites(bundle)
	}
	return reason
}

func (x *execution) reasonOfWrites(bundle int) string {
	if x.schedule.bundles[bundle].contended {
		return x.reason("scattered writes", bundle)
	}
	return x.reason("writes", bundle)
}

// reason returns the ledger's reason for moving a bundle's operand, halo or writes.
func (x *execution) reason(cargo string, bundle int) string {
	if why := x.schedule.bundles[bundle].why; why != "" {
		return cargo + " of " + x.launch.name + ": " + why
	}
	return cargo + " of " + x.launch.name
}

// modify readies the homes of all that may change. Until the step is done, they and all copies still hold the old elements.
func (x *execution) modify() {
	var changes []engine.Change
	var changed []int
	for i, t := range x.schedule.bundles {
		if a := x.launch.arrays[i]; t.changed != nil {
			changes, changed = append(changes, engine.Change{Array: a, Regions: t.changed}), append(changed, i)
		}
	}
	x.targets = make([]targets, len(x.launch.arrays))
	for n, places := range x.step.ModifyAll(changes) {
		x.targets[changed[n]] = targetsOf(places)
	}
}

// orders returns what the device of a workload runs.
func (x *execution) orders(workload int) (orders []order) {
	load := x.schedule.workloads[workload]
	if load.lattices == nil {
		return []order{{on: load.device, routine: x.routine(workload)}}
	}
	packings, windows := make([]gokernel.Packing, len(x.launch.members)), make([]device.Window, len(x.launch.members))
	for i, m := range x.launch.members {
		f := x.frames[m.Buffer][workload][0]
		packings[i], windows[i] = f.packing, device.Window{Elements: f.hull, Buffer: f.buffer, Offset: f.hull.Start}
		packings[i].Offset = m.Offset
	}
	for _, teams := range load.lattices {
		parts := []device.Part{{Teams: span{Stop: teams.Size()}, Windows: windows}}
		if n := len(teams.Axes); n > 0 {
			parts[0].Row = teams.Axes[n-1].Count
		}
		orders = append(orders, order{load.device, device.Threads{Launch: x.launch.Packed(teams, x.schedule.depth, packings), Parts: parts}, &teams})
	}
	return orders
}

// routine returns the one routine of a workload whose teams are a run.
func (x *execution) routine(workload int) device.Threads {
	r := device.Threads{Launch: x.launch.Launch}
	for n, teams := range x.schedule.workloads[workload].parts {
		part := device.Part{Teams: teams, Windows: make([]device.Window, len(x.launch.members))}
		for i, m := range x.launch.members {
			frames := x.frames[m.Buffer][workload]
			f := frames[min(n, len(frames)-1)]
			elements := span{Start: max(f.hull.Start-m.Offset, 0), Stop: min(f.hull.Stop-m.Offset, r.Lens[i])}
			if elements.Len() > 0 {
				part.Windows[i] = device.Window{Elements: elements, Buffer: f.buffer, Offset: f.origin + m.Offset + elements.Start}
			}
		}
		r.Parts = append(r.Parts, part)
	}
	return r
}
