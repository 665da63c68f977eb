package collective

import (
	"errors"

	"github.com/xrepl-go/xrepl/internal/algo/clique"
	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/ranks"
)

// seat is a rank's place among the others. meet and exchange leave their results in the request.
type seat interface {
	Rank() int
	Size() int
	Check() error
	Refuse(why error)
	Close() error
	barrier() error
	split(color, key int) (seat, error)
	meet(r *request) error
	exchange(r *request, to, from int) error
}

// amongGoroutines is a seat whose fellows are in this process.
type amongGoroutines struct{ *ranks.Seat[*share] }

func (s amongGoroutines) barrier() error {
	return s.Meet(ranks.Call{Name: "Barrier"}, nil, func([]*share) error { return nil })
}

func (s amongGoroutines) split(color, key int) (seat, error) {
	child, err := s.Split(color, key)
	return amongGoroutines{child}, err
}

func (s amongGoroutines) meet(r *request) error { return s.Meet(r.described(), &r.share, r.carryOut) }

func (s amongGoroutines) exchange(r *request, to, from int) error {
	return s.Exchange(r.described(), &r.share, to, from, deliver)
}

// amongProcesses is a seat in one of NCCL's cliques.
type amongProcesses struct{ *clique.Member }

// Refuse has nobody to tell.
func (amongProcesses) Refuse(error) {}

func (s amongProcesses) barrier() error { return s.Barrier() }

func (s amongProcesses) split(color, key int) (seat, error) {
	child, err := s.Split(color, key)
	return amongProcesses{child}, err
}

func (s amongProcesses) meet(r *request) (err error) {
	if r.call.Algorithm != collect.Fastest {
		return errors.New("in a clique of NCCL's, NCCL chooses the algorithm; leave out Ring, Tree and Direct")
	}
	r.result, r.arrived, err = s.Collect(r.call, r.Rank, r.counts)
	return err
}

func (s amongProcesses) exchange(r *request, to, from int) (err error) {
	r.result, err = s.Exchange(r.meeting.Name, r.Source, to, from)
	return err
}
