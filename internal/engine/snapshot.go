package engine

import (
	"strings"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// Snapshot describes a's blocks, with up to edge values from each end of each. It changes nothing,
// and counts as no traffic. With an edge of zero it touches no device; dry devices give no values.
func (a *Array) Snapshot(edge int) (shot snapshot.Array, err error) {
	err = Do("Snapshot", func(op *Op) error {
		shot, err = op.Snapshot(a, edge)
		return err
	})
	return shot, err
}

// Snapshot is Array.Snapshot within an operation.
func (op *Op) Snapshot(a *Array, edge int) (snapshot.Array, error) {
	if op.Dry() {
		edge = 0
	}
	st := a.base.storage
	shot := snapshot.Array{
		DType: st.DType, Shape: a.Shape(), Bytes: a.Bytes(), Layout: op.Layout(a).String(),
		View: !a.view.IsIdentity(st.Shape) || a.only != 0 || a.local,
	}
	if st.partial != nil {
		shot.Mode = strings.ToLower(st.partial.how.String())
	}
	if err := a.intact(); err != nil {
		shot.Loss = err.Error()
	}
	homes, from := a.blocks()
	for i, home := range homes {
		block := op.describe(a, home, from[i])
		server := op.fabric.Device(block.Device).Info()
		block.Rank, block.Host = server.Rank, server.Host
		block.Lost = shot.Loss != "" && a.block(home, from[i]).intact() != nil
		if edge > 0 && st.expr == nil && !block.Lost && snapshot.Listed(i, len(homes)) {
			view, err := op.Block(a, i)
			if err == nil {
				block.Values, err = op.sample(view, edge)
			}
			if err != nil {
				return shot, err
			}
		}
		shot.Blocks = append(shot.Blocks, block)
	}
	var err error
	if edge > 0 && st.partial != nil && shot.Loss == "" {
		shot.Combined, err = op.sample(a, edge)
	}
	return shot, err
}

// describe reports on a home of a, which is a part of that block of its base.
func (op *Op) describe(a *Array, home plan.Home, block int) snapshot.Block {
	st := a.base.storage
	row := func(on int, region plan.Region, state coherence.State, version int) snapshot.Copy {
		return snapshot.Copy{
			Device: on, DeviceName: op.fabric.Device(on).Info().Name,
			Region: region, Bytes: st.bytes(region), State: state, Version: version,
		}
	}
	switch {
	case a.local:
		shown, version := a.view.Shown(), 1
		if st.dir != nil {
			version = st.dir.Version(shown)
		}
		return snapshot.Block{Copy: row(home.Device, home.Region, st.stateOn(home.Device, shown), version)}
	case st.expr != nil:
		return snapshot.Block{Copy: row(home.Device, home.Region, coherence.Pending, 1)}
	case st.partial != nil:
		return op.describe(st.partial.parts[block].seenAs(a.view), home, 0)
	case op.retired(st):
		return snapshot.Block{Copy: row(home.Device, home.Region, coherence.Invalid, st.dir.Entries[block].Version)}
	case home.Region.Empty():
		return snapshot.Block{Copy: row(home.Device, home.Region, st.shownState(coherence.Modified), st.dir.Entries[block].Version)}
	}
	state, copies := st.dir.Report(block, a.view.Image(home.Region))
	b := snapshot.Block{Copy: row(home.Device, home.Region, st.shownState(state), st.dir.Entries[block].Version)}
	for _, c := range copies {
		if region, ok := a.view.Preimage(c.Region, home.Region); ok {
			b.Copies = append(b.Copies, row(c.Device, region, st.shownState(c.State), c.Version))
		}
	}
	return b
}

// shownState returns what the user sees for a state of the directory: what is valid of a contribution is Partial.
func (st *storage) shownState(state coherence.State) coherence.State {
	if st.part != 0 && state != coherence.Invalid {
		return coherence.Partial
	}
	return state
}

func (op *Op) sample(a *Array, edge int) (s snapshot.Sample, err error) {
	size := a.Size()
	if size <= 2*edge {
		s.Head, err = op.glance(a, 0, size)
		return s, err
	}
	if s.Head, err = op.glance(a, 0, edge); err == nil {
		s.Tail, err = op.glance(a, size-edge, size)
	}
	return s, err
}

// glance returns a's elements number from to to-1, which count as no traffic.
func (op *Op) glance(a *Array, from, to int) (values []kernel.Scalar, err error) {
	for _, slab := range plan.Whole(a.Shape()).Slabs(from, to, to) {
		part, err := op.Scalars(a.Part(slab), exchange.Glance)
		if err != nil {
			return nil, err
		}
		values = append(values, part...)
	}
	return values, nil
}
