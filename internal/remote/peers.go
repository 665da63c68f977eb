package remote

import (
	"encoding/binary"
	"errors"
	"runtime"
	"sort"
	"sync"
	"time"
)

// The tags of the network. Each pair of devices has its own, from firstPairTag on.
const (
	commandTag = iota
	replyTag
	gatherTag
	firstPairTag
)

// MaxDevices is the most that one rank can serve, since tags are few.
const MaxDevices = 100

// A wait polls without rest for a while, and then naps for a share of the time that it has lasted.
const (
	briefSpin  = 100 * time.Microsecond
	napShare   = 8
	longestNap = 2 * time.Millisecond
)

var errEnded = errors.New("the job has ended")

// Peers is a rank's way to the others. Its methods are safe for several goroutines, and all but the getters block.
type Peers struct {
	rank, size int
	firsts     []int // the ID of each rank's first device, and then the number of devices; nil until they are numbered
	piece      int   // the most bytes in one message of the network

	mu      sync.Mutex
	network Network // nil after the end
}

func newPeers(network Network) *Peers {
	return &Peers{rank: network.Rank(), size: network.Size(), piece: 1 << 30, network: network}
}

// Rank returns this rank.
func (p *Peers) Rank() int { return p.rank }

// Size returns the number of ranks.
func (p *Peers) Size() int { return p.size }

// First returns the ID of a rank's first device. For Size, that is the number of devices in the job.
func (p *Peers) First(rank int) int { return p.firsts[rank] }

// RankOf returns the rank that serves a device.
func (p *Peers) RankOf(id int) int { return sort.SearchInts(p.firsts, id+1) - 1 }

// Gather returns what each rank has given. All ranks must call it, one call at a time.
func (p *Peers) Gather(own []byte) ([][]byte, error) {
	all := make([][]byte, p.size)
	if p.rank != 0 {
		err := p.sendSized(0, own)
		for rank := 0; rank < p.size && err == nil; rank++ {
			all[rank], err = p.receiveSized(0)
		}
		return all, err
	}
	all[0] = own
	var err error
	for rank := 1; rank < p.size && err == nil; rank++ {
		all[rank], err = p.receiveSized(rank)
	}
	for i := p.size; i < p.size*p.size && err == nil; i++ {
		err = p.sendSized(i/p.size, all[i%p.size])
	}
	return all, err
}

func (p *Peers) sendSized(to int, data []byte) error {
	size := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	return p.complete(spinFor(briefSpin), post{true, to, gatherTag, size}, post{true, to, gatherTag, data})
}

func (p *Peers) receiveSized(from int) ([]byte, error) {
	size := make([]byte, 8)
	if err := p.complete(spinFor(briefSpin), post{false, from, gatherTag, size}); err != nil {
		return nil, err
	}
	data := make([]byte, binary.LittleEndian.Uint64(size))
	return data, p.complete(spinFor(briefSpin), post{false, from, gatherTag, data})
}

// post is a send or a receive.
type post struct {
	sends     bool
	rank, tag int
	data      []byte
}

// spinFor returns the patience of a wait that starts now.
func spinFor(spin time.Duration) (idle func() time.Duration) {
	until := time.Now().Add(spin)
	return func() time.Duration { return time.Since(until) }
}

// complete starts the posts and waits for them all. Idle says for how long it has been worth resting.
func (p *Peers) complete(idle func() time.Duration, posts ...post) error {
	defer runtime.KeepAlive(posts)
	requests, err := p.start(posts)
	for err == nil {
		if requests, err = p.test(requests); len(requests) == 0 {
			break
		}
		rest(min(idle()/napShare, longestNap))
	}
	return err
}

func (p *Peers) start(posts []post) (requests []Request, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.network == nil {
		return nil, errEnded
	}
	requests = make([]Request, len(posts))
	for i := 0; i < len(posts) && err == nil; i++ {
		if o := posts[i]; o.sends {
			requests[i], err = p.network.Send(o.rank, o.tag, o.data)
		} else {
			requests[i], err = p.network.Receive(o.rank, o.tag, o.data)
		}
	}
	return requests, err
}

// test returns the requests from the first that is not done.
func (p *Peers) test(requests []Request) ([]Request, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.network == nil {
		return nil, errEnded
	}
	for ; len(requests) > 0; requests = requests[1:] {
		if done, err := requests[0].Test(); err != nil {
			return nil, err
		} else if !done {
			break
		}
	}
	return requests, nil
}

// end makes all waits fail. The network is not called afterwards.
func (p *Peers) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.network = nil
}
