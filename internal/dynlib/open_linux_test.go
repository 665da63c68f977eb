package dynlib

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestAFailureKeepsItsReasonWhileGoroutinesChangeThreads(t *testing.T) {
	var all sync.WaitGroup
	for i := range 32 {
		all.Go(func() {
			name := fmt.Sprintf("libabsent%d.so", i)
			for range 100 {
				if _, err := Open(name); !strings.Contains(fmt.Sprint(err), name) {
					t.Errorf("opening %s: %q", name, err)
					return
				}
			}
		})
	}
	all.Wait()
}
