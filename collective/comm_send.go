package collective

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/ranks"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// Send gives a rank a copy of src. It waits for the matching Recv, whatever the size, so a program that
// would deadlock with large arrays does so with small ones too.
func (c *Comm) Send(src *xp.Array, to int) {
	r := c.begin("Send")
	r.exchange(r.outgoing(src, to), ranks.Nobody)
}

// Recv returns what a rank sends, with the shape and dtype that it has there.
func (c *Comm) Recv(from int) *xp.Array {
	r := c.begin("Recv")
	return r.exchange(ranks.Nobody, r.peer("from", from))
}

// SendRecv is a Send and a Recv at once, so that the ranks of a ring can all make it. Either peer may be the caller.
func (c *Comm) SendRecv(src *xp.Array, to, from int) *xp.Array {
	r := c.begin("SendRecv")
	return r.exchange(r.outgoing(src, to), r.peer("from", from))
}

// outgoing takes what is sent, which does not matter if nobody gets it, and returns the peer.
func (r *request) outgoing(src *xp.Array, to int) int {
	if to != NoRank {
		r.source(src)
	}
	return r.peer("to", to)
}

func (r *request) exchange(to, from int) *xp.Array {
	raise(r.meeting.Name, r.comm.seat.exchange(r, to, from))
	return (*xp.Array)(r.result)
}

// deliver copies what one rank sends to the other's device. It is always named Send, so that the ledger's reason does not depend
// on which of the two came last.
func deliver(sender, receiver *share) error {
	return engine.Do("Send", func(op *engine.Op) error {
		if own := receiver.Source; own != nil { // computed now, or it would queue behind what arrives, and hold up the next rank
			_ = op.Eval(own) // its own delivery tries again, and reports a failure
		}
		op.SetDuplex(exchange.Duplex{From: sender.halfway, To: receiver.halfway})
		sender.halfway, receiver.halfway = true, true
		f, err := op.Place(sender.Source.DType(), sender.Source.Shape(), plan.On(receiver.Device))
		if err == nil {
			receiver.result, err = op.Reshard(sender.Source, f)
		}
		return err
	})
}
