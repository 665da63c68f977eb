package queue_test

import (
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device/queue"
)

func TestMessagesMeetByAddressAndInOrder(t *testing.T) {
	var r queue.Rendezvous[int, int]
	a, b := queue.Address{From: 0, To: 1}, queue.Address{From: 0, To: 1, Tag: 1}
	go func() {
		for i, address := range []queue.Address{b, a, a} {
			offer, reply := r.Receive(address)
			reply <- offer + i
		}
	}()
	first, second, third := r.Send(a, 10), r.Send(a, 20), r.Send(b, 30)
	if got := []int{<-first, <-second, <-third}; !slices.Equal(got, []int{11, 22, 30}) {
		t.Errorf("the replies are %v", got)
	}
}
