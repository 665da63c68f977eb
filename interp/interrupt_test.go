package interp_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/interp"
)

var interrupts = flag.Int("interrupts", 60, "how often a mixed workload is interrupted")

// A dawdler interrupts its session some time after a cell has printed.
type dawdler struct {
	*interp.Session
	delay time.Duration
	done  chan struct{}
}

func (d *dawdler) Write(p []byte) (int, error) {
	time.AfterFunc(d.delay, func() {
		d.Interrupt()
		d.done <- struct{}{}
	})
	return len(p), nil
}

func TestCtrlCLeavesEachArrayBeforeOrAfterAnOperation(t *testing.T) {
	workload, err := os.ReadFile("testdata/workload.txt")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	random, d := rand.New(rand.NewPCG(5, 6)), &dawdler{done: make(chan struct{}, 1)}
	d.Session = interp.NewSession(interp.Options{Stdout: d})
	execute(t, d.Session, "%status off")
	execute(t, d.Session, string(workload))
	execute(t, d.Session, "for _, step := range steps { step(); verify() }")
	for range *interrupts {
		d.delay = time.Duration(random.Int64N(int64(100*time.Microsecond) << random.IntN(8)))
		cell := fmt.Sprintf("work(%d)", random.IntN(1000))
		if err := d.Execute(cell); !errors.Is(err, interp.ErrInterrupted) {
			t.Fatalf("%s, interrupted after %v: got %v", cell, d.delay, err)
		}
		<-d.done
		if err := d.Execute("verify()"); err != nil {
			t.Fatalf("%s, interrupted after %v: %v", cell, d.delay, err)
		}
	}
}
