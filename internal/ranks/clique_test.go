package ranks

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// inClique calls f for each member of a new clique, side by side and on synctest's clock.
func inClique(t *testing.T, size int, f func(t *testing.T, s *seat)) {
	synctest.Test(t, func(t *testing.T) {
		var cliques Cliques[int]
		var members sync.WaitGroup
		id := cliques.NewID()
		for rank := range size {
			members.Go(func() {
				time.Sleep(time.Duration(rank) * time.Hour)
				s, err := cliques.Join(id, size, rank, nil)
				if err != nil || s.Rank() != rank || s.Size() != size {
					t.Errorf("rank %d joined as %v, with the error %v", rank, s, err)
					return
				}
				f(t, s)
			})
		}
		members.Wait()
		_, err := cliques.Join(id, size, 0, nil)
		wantError(t, err, "the id has been used")
	})
}

func TestClosingACliqueEndsTheWaitsInItsParts(t *testing.T) {
	inClique(t, 2, func(t *testing.T, s *seat) {
		part := split(s, 0, 0)
		if s.Rank() == 0 {
			wantError(t, meet(part, "Barrier"), "Barrier waits for rank 1, which has closed the communicator")
			return
		}
		must(s.Close())
		wantError(t, meet(part, "Barrier"), "is closed")
		wantError(t, s.Close(), "is closed")
	})
}

func TestACliqueDoesNotWaitForEverForARefusedRank(t *testing.T) {
	for _, first := range []int{0, 1} {
		inClique(t, 2, func(t *testing.T, s *seat) {
			if s.Rank() != first {
				time.Sleep(time.Hour)
			}
			if s.Rank() == 0 {
				s.Refuse(errors.New("no such op"))
			} else {
				wantError(t, meet(s, "Sum"), "Sum waits for rank 0, whose own call was refused: no such op")
			}
		})
	}
}

func TestRefusedRanksMayTryAgain(t *testing.T) {
	inClique(t, 2, func(t *testing.T, s *seat) {
		s.Refuse(errors.New("both are refused, and one is slow"))
		time.Sleep(time.Duration(s.Rank()) * time.Hour)
		must(meet(s, "Sum"))
		if s.Rank() == 0 {
			s.Refuse(errors.New("one is refused, and is quick"))
			time.Sleep(correction / 2)
		}
		must(meet(s, "Sum"))
		time.Sleep(time.Hour)
		must(meet(s, "Sum"))
	})
}

func TestABadJoinIsRefusedAndThoseWhoWaitAreTold(t *testing.T) {
	for want, bad := range map[string]struct {
		size, rank int
		objection  error
	}{
		"size 0 is out of range":                      {0, 0, nil},
		"size 1025 is out of range":                   {1025, 1, nil},
		"rank 2 is out of range":                      {2, 2, nil},
		"rank -1 is out of range":                     {2, -1, nil},
		"the size: rank 1 gives 3, and rank 0 gave 2": {3, 1, nil},
		"rank 0 has joined already":                   {2, 0, nil},
		"no such device":                              {2, 1, errors.New("no such device")},
	} {
		synctest.Test(t, func(t *testing.T) {
			var cliques Cliques[int]
			id := cliques.NewID()
			time.AfterFunc(time.Hour, func() {
				_, err := cliques.Join(id, bad.size, bad.rank, bad.objection)
				wantError(t, err, want)
			})
			_, err := cliques.Join(id, 2, 0, nil)
			wantError(t, err, "only rank 0 of 2 joined")
			wantError(t, err, want)
		})
	}
}

func TestAnIDFromElsewhereIsRefused(t *testing.T) {
	var cliques, others Cliques[int]
	cliques.NewID()
	for _, id := range []ID{{}, others.NewID()} {
		_, err := cliques.Join(id, 1, 0, nil)
		wantError(t, err, "did not make this id")
	}
}

func TestInterruptEndsTheWaitsOfCliques(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cliques Cliques[int]
		time.AfterFunc(time.Hour, Interrupt)
		_, err := cliques.Join(cliques.NewID(), 2, 1, nil)
		wantError(t, err, "interrupted when only rank 1 of 2 had joined")
	})
	inClique(t, 2, func(t *testing.T, s *seat) {
		if s.Rank() == 0 {
			time.Sleep(time.Hour)
			Interrupt()
		} else {
			wantError(t, meet(s, "Barrier"), "interrupted")
		}
	})
}
