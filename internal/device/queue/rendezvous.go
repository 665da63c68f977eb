package queue

import "sync"

// Address names a message. Messages with equal addresses meet in the order in which they come.
type Address struct {
	From, To int
	Tag      uint64
}

// Rendezvous is where senders, who offer an Offer, meet receivers, who answer with a Reply.
// The zero value is ready for use.
//
// No step can deadlock if each device first sends all its messages, then receives and answers all,
// and then awaits its replies. A device that has failed must still do all three.
type Rendezvous[Offer, Reply any] struct {
	mu    sync.Mutex
	early map[Address][]*meeting[Offer, Reply] // those to which only one end has come
}

type meeting[Offer, Reply any] struct {
	senderFirst bool
	offer       chan Offer
	reply       chan Reply
}

// Send makes an offer without waiting, and returns the channel on which its reply comes.
func (r *Rendezvous[Offer, Reply]) Send(a Address, offer Offer) <-chan Reply {
	m := r.join(a, true)
	m.offer <- offer
	return m.reply
}

// Receive waits for an offer. The caller must send one reply on the channel, which does not block.
func (r *Rendezvous[Offer, Reply]) Receive(a Address) (Offer, chan<- Reply) {
	m := r.join(a, false)
	return <-m.offer, m.reply
}

func (r *Rendezvous[Offer, Reply]) join(a Address, sender bool) *meeting[Offer, Reply] {
	r.mu.Lock()
	defer r.mu.Unlock()
	early := r.early[a]
	if len(early) > 0 && early[0].senderFirst != sender {
		if r.early[a] = early[1:]; len(early) == 1 {
			delete(r.early, a)
		}
		return early[0]
	}
	if r.early == nil {
		r.early = map[Address][]*meeting[Offer, Reply]{}
	}
	m := &meeting[Offer, Reply]{sender, make(chan Offer, 1), make(chan Reply, 1)}
	r.early[a] = append(early, m)
	return m
}
