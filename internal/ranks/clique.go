package ranks

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// MaxCliqueSize is the most ranks that a clique may have.
const MaxCliqueSize = 1024

// ErrUnknownID is the refusal of an id that these Cliques did not make.
var ErrUnknownID = errors.New("NewCliqueID did not make this id in this process")

// ID names a clique: its serial number, and a digest by which its maker knows it.
type ID [128]byte

// Cliques makes ids, and brings together those who join by them. Its zero value is ready.
type Cliques[T any] struct {
	secret  string
	made    uint64
	forming map[ID]*clique[T] // an id that was made here and is absent has been used
}

// clique is a world that is being joined.
type clique[T any] struct {
	size    int
	joined  map[int]bool // by rank
	refusal error        // of the first Join that was refused
	timer   *time.Timer

	done  chan struct{} // closed when one of the following is set
	seats []*Seat[T]
	err   error
}

// NewID returns the id of a clique that nobody has joined.
func (cs *Cliques[T]) NewID() ID {
	mu.Lock()
	defer mu.Unlock()
	if cs.forming == nil {
		cs.secret, cs.forming = rand.Text(), map[ID]*clique[T]{}
	}
	cs.made++
	id := cs.id(cs.made)
	cs.forming[id] = &clique[T]{joined: map[int]bool{}, done: make(chan struct{})}
	return id
}

func (cs *Cliques[T]) id(serial uint64) (id ID) {
	binary.LittleEndian.PutUint64(id[:], serial)
	digest := sha256.Sum256(append([]byte(cs.secret), id[:8]...))
	copy(id[8:], digest[:])
	return id
}

// Join returns a seat when all size ranks have joined. objection is the caller's own reason to refuse
// this Join, or nil; the others learn of it too.
func (cs *Cliques[T]) Join(id ID, size, rank int, objection error) (*Seat[T], error) {
	c, err := cs.enter(id, size, rank, objection)
	if err != nil {
		return nil, err
	}
	if <-c.done; c.err != nil {
		return nil, c.err
	}
	return c.seats[rank], nil
}

func (cs *Cliques[T]) enter(id ID, size, rank int, objection error) (*clique[T], error) {
	mu.Lock()
	defer mu.Unlock()
	c := cs.forming[id]
	switch {
	case c == nil && cs.made > 0 && id == cs.id(binary.LittleEndian.Uint64(id[:])):
		return nil, errors.New("the id has been used: its clique is complete; make another with NewCliqueID")
	case c == nil:
		return nil, ErrUnknownID
	case c.err != nil:
		return nil, c.err
	}
	defer c.watch()
	if err := cmp.Or(c.check(size, rank), objection); err != nil {
		if c.refusal == nil {
			c.refusal = err
		}
		return nil, err
	}
	c.size, c.joined[rank], live[c] = size, true, true
	if len(c.joined) == size {
		_, c.seats = newWorld[T](size, false)
		delete(cs.forming, id)
		c.end(nil)
	}
	return c, nil
}

func (c *clique[T]) check(size, rank int) error {
	switch {
	case size < 1 || size > MaxCliqueSize:
		return fmt.Errorf("size %d is out of range: a clique has 1 to %d ranks", size, MaxCliqueSize)
	case rank < 0 || rank >= size:
		return fmt.Errorf("rank %d is out of range for a clique of size %d", rank, size)
	case len(c.joined) > 0 && size != c.size:
		return fmt.Errorf("the ranks disagree on the size: rank %d gives %d, and %s gave %d", rank, size, c.members(), c.size)
	case c.joined[rank]:
		return fmt.Errorf("rank %d has joined already", rank)
	}
	return nil
}

func (c *clique[T]) members() string { return named(slices.Sorted(maps.Keys(c.joined))) }

// watch limits the wait of those who have joined, if another was refused.
func (c *clique[T]) watch() {
	if c.refusal == nil || len(c.joined) == 0 || c.timer != nil || isClosed(c.done) {
		return
	}
	c.timer = time.AfterFunc(correction, func() {
		mu.Lock()
		defer mu.Unlock()
		c.end(fmt.Errorf("only %s of %d joined, and another Join was refused: %w", c.members(), c.size, c.refusal))
	})
}

func (c *clique[T]) interrupt() {
	c.end(fmt.Errorf("%w when only %s of %d had joined", ErrInterrupted, c.members(), c.size))
}

func (c *clique[T]) end(err error) {
	if !isClosed(c.done) {
		c.err = err
		delete(live, c)
		close(c.done)
	}
}
