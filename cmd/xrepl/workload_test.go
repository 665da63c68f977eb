//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"
)

func TestCtrlCAtRandomLeavesEachArrayBeforeOrAfterAnOperation(t *testing.T) {
	workload, err := filepath.Abs("../../interp/testdata/workload.txt")
	if err != nil {
		t.Fatal(err)
	}
	u, random := atPrompt(t), rand.New(rand.NewPCG(7, 8))
	u.runs("%status off", 2)
	u.runs(fmt.Sprintf("%%run %q", workload), 3)
	for cell := 3; cell < 19; cell += 2 {
		u.types(fmt.Sprintf("work(%d)\r", random.IntN(1000)), "working", "‸")
		time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))
		u.types(ctrlC, fmt.Sprintf("In [%d]: ‸", cell+1))
		u.runs(`verify(); fmt.Println("whole")`, cell+2, "whole")
	}
	u.leaves()
}
