package mpi

import (
	"errors"
	"flag"
	"slices"
	"syscall"
	"testing"
	"time"
)

var speed = flag.Bool("speed", false, "with -v, time the poller beside MPI's blocking calls")

func median(rounds int, round func()) time.Duration {
	times := make([]time.Duration, rounds)
	for i := range times {
		began := time.Now()
		round()
		times[i] = time.Since(began)
	}
	slices.Sort(times)
	return times[rounds/2]
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// This is no Benchmark, since both ranks must run the same number of rounds.
func TestSpeed(t *testing.T) {
	if !*speed {
		t.Skip("it only measures: give -speed")
	}
	w := twoRanks(t)
	if w == nil {
		return
	}
	peer := 1 - w.Rank()
	for _, c := range []struct{ bytes, rounds int }{{8, 500}, {32 << 20, 21}} {
		out, in := noise(0, c.bytes), noise(1, c.bytes)
		values, swapped := slices.Repeat([]float32{1}, c.bytes/2), make([]float32, c.bytes/2)
		polled := median(c.rounds, func() { must(t, errors.Join(waitFor(w.Receive(peer, 0, in), w.Send(peer, 0, out))...)) })
		blocking := median(c.rounds, func() { must(t, w.Alltoall(swapped, values)) })
		t.Logf("swapping %d bytes takes %v; MPI_Alltoall, which also copies as many, %v", c.bytes, polled, blocking)
	}
	const rest = 2 * time.Second
	awaited, before := w.Receive(peer, 0, make([]byte, 1)), processorTime()
	time.Sleep(rest)
	t.Logf("waiting takes %.1f%% of a core", 100*(processorTime()-before).Seconds()/rest.Seconds())
	must(t, errors.Join(waitFor(awaited, w.Send(peer, 0, []byte{0}))...))
}

func waitFor(a, b *Request) []error { return []error{a.Wait(), b.Wait()} }
