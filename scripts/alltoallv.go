//go:build ignore

// Alltoallv makes m random values on each device, joins the blocks into one array, and exchanges that
// into a second array by a global index array, inside a task that is placed on all the devices.
//
//	xrepl run scripts/alltoallv.go -ngpus 4 -m 5
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func refuse(reason string) {
	fmt.Fprintln(os.Stderr, "alltoallv:", reason)
	os.Exit(2)
}

func main() {
	ngpus := flag.Int("ngpus", xp.NumDevices(), "the number of devices to use")
	m := flag.Int("m", 5, "the number of values on each device")
	flag.Parse()
	if *ngpus < 1 || *ngpus > xp.NumDevices() {
		refuse(fmt.Sprintf("-ngpus is %d, but must be from 1 to %d, the number of devices", *ngpus, xp.NumDevices()))
	}
	if *m < 1 {
		refuse(fmt.Sprintf("-m is %d, but must be 1 or more", *m))
	}
	if flag.NArg() > 0 {
		refuse(fmt.Sprintf("unexpected argument %q; the flags are -ngpus and -m", flag.Arg(0)))
	}

	var devices []int
	var blocks []*xp.Array
	for d := range *ngpus {
		devices = append(devices, d)
		blocks = append(blocks, xp.RandInt(0, 100, *m, xp.Int32, xp.On(d)))
	}
	send := xp.FromBlocks(blocks, 0).Eval()
	recv := xp.Zeros(xp.Like(send))
	index := xp.Permutation(send.Len(), send.Layout()).Eval()

	stats := xp.Measure(func() {
		exchange := xp.Spawn(func(t *xp.Task) {
			fmt.Println("exchanging on devices", t.Devices())
			collective.AllToAllV(send, index, recv)
		}, xp.Named("exchange"), xp.Place(devices...), xp.In(send, index), xp.Out(recv))
		if err := exchange.Wait(); err != nil {
			log.Fatal(err)
		}
	})

	fmt.Println("send: ", send)
	fmt.Println("index:", index)
	fmt.Println("recv: ", recv)
	fmt.Printf("\nsend: %s\n\nrecv: %s\n\n", send.Overview(), recv.Overview())
	fmt.Println(stats)

	sent, received := send.Ints(), recv.Ints()
	for k, from := range index.Ints() {
		if received[k] != sent[from] {
			log.Fatalf("recv[%d] is %d, but send[%d] is %d", k, received[k], from, sent[from])
		}
	}
	fmt.Println("ok: recv[k] equals send[index[k]] for every k")
}
