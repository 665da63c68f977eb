package exchange

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/transport"
)

// Flow is all that went from one device to another.
type Flow struct {
	From, To int
	Bytes    int64
	Reasons  []Reason // the largest first
	Route    string   // the carrier between two ranks, once Fabric.NameRoutes has been here; "" within a rank
}

// Reason is the part of a flow that had one cause.
type Reason struct {
	Text  string
	Bytes int64
}

// Tally adds up transfers by their ends and reasons, so that it does not grow with their number.
// The steps of a schedule count as one reason. Its zero value is empty.
type Tally struct{ flows map[[2]int]*Flow }

// WithoutStep returns a reason without the " step 2 of 6" that ends a collective's, so that all its steps read alike.
// Any other has no number there, though it may name a kernel's parameter that is called step.
func WithoutStep(reason string) string {
	before, after, _ := strings.Cut(reason, " step ")
	if after == "" || after[0] < '0' || after[0] > '9' {
		return reason
	}
	return before
}

// Add counts a transfer.
func (t *Tally) Add(transfer Transfer) {
	if t.flows == nil {
		t.flows = map[[2]int]*Flow{}
	}
	ends := [2]int{transfer.From, transfer.To}
	if t.flows[ends] == nil {
		t.flows[ends] = &Flow{From: transfer.From, To: transfer.To}
	}
	f := t.flows[ends]
	text := WithoutStep(transfer.Reason)
	at := slices.IndexFunc(f.Reasons, func(r Reason) bool { return r.Text == text })
	if at < 0 {
		at, f.Reasons = len(f.Reasons), append(f.Reasons, Reason{Text: text})
	}
	f.Bytes += transfer.Bytes
	f.Reasons[at].Bytes += transfer.Bytes
}

// Flows returns what has been counted, by sender and then by receiver.
func (t *Tally) Flows() (flows []Flow) {
	for _, ends := range slices.SortedFunc(maps.Keys(t.flows), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		f := *t.flows[ends]
		f.Reasons = slices.SortedStableFunc(slices.Values(f.Reasons), func(a, b Reason) int { return cmp.Compare(b.Bytes, a.Bytes) })
		flows = append(flows, f)
	}
	return flows
}

// NameRoutes sets the routes of flows. What goes to or from Host takes no carrier.
func (f *Fabric) NameRoutes(flows []Flow) {
	for i, flow := range flows {
		if min(flow.From, flow.To) < 0 || max(flow.From, flow.To) >= f.Count() {
			continue
		}
		if from, to := f.Device(flow.From).Info(), f.Device(flow.To).Info(); from.Rank != to.Rank {
			if flows[i].Route = to.Carrier; from.Carrier != to.Carrier { // a GPU and a CPU device
				flows[i].Route = string(transport.Staged)
			}
		}
	}
}
