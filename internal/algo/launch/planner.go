package launch

import (
	"cmp"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/prove"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
)

// planner has all that a schedule depends on.
type planner struct {
	launch  *gokernel.Launch
	members []replay.Array // by Kernel.Arrays
	layouts []layout       // by bundle
	devices int

	proofs map[span]proof
}

// proof is what is certain of some teams.
type proof struct {
	safe    bool
	steps   float64            // of a thread, at most
	bundles []footprint[spans] // by bundle
}

// prove analyses the kernel for a run of teams, once for each run.
func (p *planner) prove(teams span) proof {
	if known, ok := p.proofs[teams]; ok {
		return known
	}
	found := proof{safe: true, bundles: make([]footprint[spans], len(p.layouts))}
	if teams.Len() > 0 {
		report := prove.Analyze(p.launch, teams)
		found.safe, found.steps = report.Safe, report.Steps
		for i, m := range p.members {
			f, own := &found.bundles[m.Buffer], report.Arrays[i]
			f.reads = union(f.reads, spans(own.Reads).shifted(m.Offset))
			f.writes = union(f.writes, spans(own.Writes).shifted(m.Offset))
			f.adds = union(f.adds, spans(own.Adds).shifted(m.Offset))
			f.irregular = cmp.Or(f.irregular, own.Irregular)
		}
	}
	p.proofs[teams] = found
	return found
}

func (p *planner) league() span { return span{Stop: p.launch.Grid.League} }

// name returns what the kernel calls a bundle.
func (p *planner) name(bundle int) string {
	for i, m := range p.members {
		if m.Buffer == bundle {
			return p.launch.Kernel.Arrays[i].Name
		}
	}
	return ""
}
