package ranks

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type seat = Seat[int]

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func meet(s *seat, name string, terms ...Term) error {
	return s.Meet(Call{Name: name, Terms: terms}, s.Rank(), func([]int) error { return nil })
}

func exchange(s *seat, name string, to, from int) error {
	return s.Exchange(Call{Name: name}, s.Rank(), to, from, func(_, _ int) error { return nil })
}

func split(s *seat, color, key int) *seat {
	part, err := s.Split(color, key)
	must(err)
	return part
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("want an error with %q, got %v", want, err)
	}
}

func TestOneRankDoesTheWorkOfAMeetingWithTheValuesOfAll(t *testing.T) {
	var works atomic.Int32
	failure := Run(5, func(s *seat) {
		for round := range 100 {
			must(s.Meet(Call{Name: "Sum"}, round+s.Rank(), func(values []int) error {
				works.Add(1)
				if !slices.Equal(values, []int{round, round + 1, round + 2, round + 3, round + 4}) {
					return fmt.Errorf("round %d has the values %v", round, values)
				}
				return nil
			}))
		}
	})
	if failure != nil || works.Load() != 100 {
		t.Errorf("the work was done %d times, with the failure %v", works.Load(), failure)
	}
}

func TestAnErrorOfTheWorkReachesAllAndTheWorldGoesOn(t *testing.T) {
	full := errors.New("full")
	failure := Run(3, func(s *seat) {
		if err := s.Meet(Call{Name: "Sum"}, 0, func([]int) error { return full }); !errors.Is(err, full) {
			t.Errorf("rank %d got %v", s.Rank(), err)
		}
		must(meet(s, "Barrier"))
	})
	if failure != nil {
		t.Error(failure)
	}
}

func TestSplitOrdersByKeyAndThenByRank(t *testing.T) {
	got := make([]string, 6)
	failure := Run(6, func(s *seat) {
		part := split(s, s.Rank()%2, -(s.Rank() / 4))
		inner := split(part, 0, part.Rank())
		must(part.Close())
		must(meet(inner, "Barrier"))
		got[s.Rank()] = fmt.Sprint(inner.Rank(), "/", inner.Size())
	})
	if want := []string{"1/3", "1/3", "2/3", "2/3", "0/3", "0/3"}; failure != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, failure, want)
	}
}

// Each program has three ranks. Clocks are synctest's, so a failure that waits for one shows in the time.
func TestAFailureSaysWhatEachRankWasDoing(t *testing.T) {
	unless := func(rank int, instead func(s *seat)) func(*seat) {
		return func(s *seat) {
			if s.Rank() == rank {
				instead(s)
			} else {
				must(meet(s, "Sum", Term{"op", "+"}))
			}
		}
	}
	for want, program := range map[string]func(*seat){
		"the ranks disagree on the call (rank 0: Sum; rank 1: Barrier; rank 2: Sum)":             unless(1, func(s *seat) { must(meet(s, "Barrier")) }),
		"the ranks disagree on the op (rank 0: Sum; rank 1: Sum; rank 2: Sum)":                   unless(2, func(s *seat) { _ = meet(s, "Sum", Term{"op", "*"}) }),
		"Sum waits for rank 1, which has returned (rank 0: Sum; rank 1: returned; rank 2: Sum)":  unless(1, func(*seat) {}),
		"rank 0 panicked: boom (rank 0: panicked; rank 1: Sum; rank 2: Sum)":                     unless(0, func(*seat) { panic("boom") }),
		"rank 1 panicked: late (rank 0: Sum; rank 1: panicked; rank 2: Sum)":                     unless(1, func(s *seat) { defer s.Close(); panic("late") }),
		"rank 2 called runtime.Goexit (rank 0: Sum; rank 1: Sum; rank 2: called runtime.Goexit)": unless(2, func(*seat) { runtime.Goexit() }),
		"deadlock: ranks wait for each other (rank 0: Recv; rank 1: Sum; rank 2: Sum)":           unless(0, func(s *seat) { must(exchange(s, "Recv", Nobody, 1)) }),
		"deadlock: ranks wait for each other (rank 0: Send; rank 1: Send; rank 2: Send)":         func(s *seat) { must(exchange(s, "Send", (s.Rank()+1)%3, Nobody)) },
		"deadlock: rank 1 waits for itself (rank 0: returned; rank 1: Send; rank 2: returned)": func(s *seat) {
			if s.Rank() == 1 {
				must(exchange(s, "Send", 1, Nobody))
			}
		},
		"deadlock: ranks wait for each other (rank 0: Sum in the group of ranks 0, 1; rank 1: Sum; rank 2: Sum)": func(s *seat) {
			if part := split(s, s.Rank()/2, 0); s.Rank() == 0 {
				s = part
			}
			must(meet(s, "Sum"))
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			if failure := Run(3, program); failure == nil || failure.Error() != want || time.Since(start) > 0 {
				t.Errorf("after %v: got %v, want %s", time.Since(start), failure, want)
			}
		})
	}
}

func TestAFailureWrapsTheErrorOfAPanicAndFoldsManyRanks(t *testing.T) {
	cause := errors.New("boom")
	failure := Run(12, func(s *seat) {
		if s.Rank() == 9 {
			panic(cause)
		}
		must(meet(s, "Sum"))
	})
	wantError(t, failure, "(ranks 0-8, 10, 11: Sum; rank 9: panicked)")
	if !errors.Is(failure, cause) {
		t.Errorf("%v does not wrap the panic's error", failure)
	}
}

func TestAPanicInTheWorkLeavesNoRankWaiting(t *testing.T) {
	failure := Run(3, func(s *seat) { _ = s.Meet(Call{Name: "Sum"}, 0, func([]int) error { panic("boom") }) })
	wantError(t, failure, "panicked: boom")
}

func TestASlowRankIsNoError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failure := Run(3, func(s *seat) {
			time.Sleep(time.Duration(s.Rank()) * time.Hour)
			must(meet(s, "Barrier"))
		})
		if failure != nil {
			t.Error(failure)
		}
	})
}

func TestAFailedRunDoesNotWaitForARankThatIsBlockedElsewhere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		never, late := make(chan int), make(chan error)
		failure := Run(2, func(s *seat) {
			if s.Rank() == 0 {
				panic("boom")
			}
			<-never
			late <- meet(s, "Barrier")
		})
		wantError(t, failure, "rank 1: busy outside the communicator")
		close(never)
		wantError(t, <-late, "boom")
	})
}

func TestInterruptEndsARunAndSparesTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		never := make(chan int)
		defer close(never)
		time.AfterFunc(time.Minute, Interrupt)
		failure := Run(2, func(s *seat) {
			if s.Rank() == 0 {
				<-never
			}
			must(meet(s, "Barrier"))
		})
		if wantError(t, failure, "interrupted (rank 0: busy outside the communicator; rank 1: Barrier)"); !errors.Is(failure, ErrInterrupted) {
			t.Error("the failure does not wrap ErrInterrupted")
		}
		if failure := Run(2, func(s *seat) { must(meet(s, "Barrier")) }); failure != nil {
			t.Error(failure)
		}
	})
}

func TestASeatRefusesTwoCallsAtOnceAndAnyAfterItsRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var kept *seat
		failure := Run(2, func(s *seat) {
			if s.Rank() == 1 {
				time.Sleep(time.Hour)
			} else {
				kept = s
				time.AfterFunc(time.Minute, func() { wantError(t, meet(s, "Sum"), "two goroutines use the communicator of rank 0") })
			}
			must(meet(s, "Barrier"))
		})
		if failure != nil {
			t.Error(failure)
		}
		wantError(t, meet(kept, "Barrier"), "used after its Run")
		wantError(t, exchange(kept, "Send", Nobody, Nobody), "used after its Run")
	})
}
