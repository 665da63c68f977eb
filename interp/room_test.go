package interp_test

import (
	"runtime/debug"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/interp/internal/room"
)

// leaveRoom has the machine seem so small that Go's heap can grow by only so many bytes.
func leaveRoom(t *testing.T, bytes float64) {
	debug.FreeOSMemory()
	actual := room.Memory.Swap(cpu.Mapped() + int64((room.Heap()+bytes)/0.75))
	t.Cleanup(func() { room.Memory.Store(actual) })
}

func TestACellThatWouldFillTheMemoryFailsAndTheSessionLivesOn(t *testing.T) {
	s := interp.NewSession(interp.Options{})
	execute(t, s, `a := xp.Arange(10); list, text := []int{1}, "x"; type node struct { next *node; load [1 << 14]byte }`)
	leaveRoom(t, 32<<20)
	for _, cell := range []string{
		"for { list = append(list, make([]int, 1000)...) }",
		"for { text += text }",
		"for n := new(node); ; { n = &node{next: n} }",
		"m := map[int]*node{}; for { m[len(m)] = new(node) }",
		"make([]byte, 1<<30)", "make(chan int, 1<<27)", "strings.Repeat(text, 1<<30)",
	} {
		if err := s.Execute(cell); err == nil || !strings.Contains(err.Error(), "out of memory: Go values may take") {
			t.Errorf("%s gives %v", cell, err)
		}
		execute(t, s, `if a.Sum().Int() != 45 || len(list) != 1 || text != "x" { panic("a value has changed") }`)
	}
}

func TestGarbageTakesNoRoom(t *testing.T) {
	s := interp.NewSession(interp.Options{})
	execute(t, s, "var latest []byte")
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	leaveRoom(t, 32<<20)
	execute(t, s, "for range 20 { latest = make([]byte, 4<<20) }")
}

func TestArraysTakeRoomFromGoValues(t *testing.T) {
	onDevices(t, "cpu:2", 64<<20)
	s := interp.NewSession(interp.Options{})
	leaveRoom(t, 32<<20)
	const cell = "_ = make([]byte, 16<<20)"
	execute(t, s, cell)
	execute(t, s, "a := xp.Ones(64<<20, xp.Uint8)")
	if err := s.Execute(cell); err == nil {
		t.Error("64 MiB of an array and 16 MiB of a slice have found room in 32 MiB")
	}
	execute(t, s, "%reset")
}

func TestACellThatTakesNoRoomRunsThoughThereIsNone(t *testing.T) {
	s := interp.NewSession(interp.Options{})
	execute(t, s, "type node struct { load [1 << 14]byte }; kept := map[int]*node{}")
	leaveRoom(t, -room.Heap())
	execute(t, s, "time.Sleep(350 * time.Millisecond)")
	if err := s.Execute("for { kept[len(kept)] = new(node) }"); err == nil || !strings.Contains(err.Error(), "out of memory") {
		t.Errorf("a loop that grows without end gives %v", err)
	}
	execute(t, s, "%reset")
}
