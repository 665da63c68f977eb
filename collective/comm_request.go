package collective

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/ranks"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// share is what one rank brings to a call, and what it takes away.
type share struct {
	collect.Rank
	counts []int // of AllToAllV: the rows for each rank

	result  *engine.Array
	arrived []int // of AllToAllV: the rows from each rank
	halfway bool  // of SendRecv: one of its two transfers is queued. The engine's lock guards it
}

// request is one rank's call in the making. Its methods take one argument each, and panic at a bad one.
type request struct {
	share
	comm      *Comm
	call      collect.Call
	meeting   ranks.Call
	arguments []string
}

// begin starts a request, or panics if the communicator can make no call now.
func (c *Comm) begin(method string) *request {
	raise(method, c.held(method).Check())
	return &request{share: share{Rank: collect.Rank{Device: c.device}}, comm: c, meeting: ranks.Call{Name: method}}
}

// request is begin for a collective, which has options.
func (c *Comm) request(kind collect.Kind, options []Option) *request {
	r := c.begin(kind.String())
	s, err := settingsOf(options)
	r.refuse(err)
	if s.along != nil {
		r.refuse(errors.New("the option Along is for the calls on a whole array; make groups of ranks with Split"))
	}
	r.call, r.Into = collect.Call{Kind: kind, Algorithm: s.algorithm}, s.into
	return r
}

// refuse ends the call if err is not nil, before any other rank has seen it.
func (r *request) refuse(err error) {
	if err != nil {
		r.comm.seat.Refuse(err)
		raise(r.meeting.Name, err)
	}
}

// show adds an argument to the call as an error would print it.
func (r *request) show(format string, args ...any) {
	r.arguments = append(r.arguments, fmt.Sprintf(format, args...))
}

// agree adds something that must be the same on all ranks.
func (r *request) agree(what, value string) {
	r.meeting.Terms = append(r.meeting.Terms, ranks.Term{What: what, Value: value})
}

func (r *request) source(a *xp.Array) *request {
	r.Source = (*engine.Array)(a)
	r.refuse(r.Source.Check())
	r.show("%v%v", r.Source.DType(), r.Source.Shape())
	return r
}

// alike has the ranks agree on the source's dtype and shape.
func (r *request) alike() *request {
	r.agree("dtype", r.Source.DType().String())
	r.agree("shape", fmt.Sprint(r.Source.Shape()))
	return r
}

// alikeRows is alike for sources that may differ along axis 0.
func (r *request) alikeRows() *request {
	r.agree("dtype", r.Source.DType().String())
	r.agree("shape of a row", fmt.Sprint(r.Source.Shape()[1:]))
	return r
}

// rows returns the length of the source's axis 0.
func (r *request) rows() int {
	if r.Source.NDim() == 0 {
		r.refuse(errors.New("shape [] has no axis 0"))
	}
	return r.Source.Shape()[0]
}

func (r *request) op(name string) *request {
	how, err := parseOp(name)
	r.refuse(err)
	r.call.Op = how
	r.show("%q", name)
	r.agree("op", fmt.Sprint(int(how)))
	return r
}

func (r *request) root(rank int) *request {
	root, err := r.comm.resolve("root", rank, Self, r.comm.seat.Rank())
	r.refuse(err)
	r.call.Root = root
	r.show("root %d", root)
	r.agree("root", fmt.Sprint(root))
	return r
}

func (r *request) isRoot() bool { return r.call.Root == r.comm.seat.Rank() }

func (r *request) peer(role string, rank int) int {
	peer, err := r.comm.resolve("peer", rank, NoRank, ranks.Nobody)
	r.refuse(err)
	r.show("%s %s", role, rankName(rank))
	return peer
}

// gives checks the destination against a result of that shape before the ranks meet, so that only the rank at fault is refused.
func (r *request) gives(shape []int) *request {
	r.refuse(plan.CheckShape(shape))
	if dest, t := r.Into, r.Source.DType(); dest != nil && (dest.DType() != t || !slices.Equal(dest.Shape(), shape)) {
		r.refuse(fmt.Errorf("the destination has shape %v and dtype %v, but the result has shape %v and dtype %v", dest.Shape(), dest.DType(), shape, t))
	}
	return r
}

// lifted returns a view of a with some axes of length 1 in front.
func lifted(a *engine.Array, axes int) *engine.Array {
	return a.Spread(slices.Concat(slices.Repeat([]int{1}, axes), a.Shape()), axes)
}

func (r *request) described() ranks.Call {
	r.meeting.Arguments = strings.Join(r.arguments, ", ")
	return r.meeting
}

// meet waits for the other ranks, and returns this one's result.
func (r *request) meet() *xp.Array {
	r.agree("algorithm", r.call.Algorithm.String())
	if r.call.Algorithm != collect.Fastest {
		r.show("%v", r.call.Algorithm)
	}
	raise(r.meeting.Name, r.comm.seat.meet(r))
	return (*xp.Array)(r.result)
}

// carryOut does the work of all ranks, as one operation.
func (r *request) carryOut(shares []*share) error {
	call, members := r.call, make([]collect.Rank, len(shares))
	for rank, s := range shares {
		members[rank], call.Counts = s.Rank, append(call.Counts, s.counts)
		for to, rows := range s.counts {
			shares[to].arrived = append(shares[to].arrived, rows)
		}
	}
	return engine.Do(r.meeting.Name, func(op *engine.Op) error {
		results, err := collect.Run(op, call, members)
		for rank, result := range results {
			shares[rank].result = result
		}
		return err
	})
}
