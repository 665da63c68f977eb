package cpu

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/quick"
)

const (
	stripKeys     = 1 << 10 // so many stay in the first cache
	taskKeys      = 1 << 12 // so many are worth a task
	workspaceKeys = quick.ShortKeys
)

// workspace is one core's memory for sorting in its cache.
type workspace struct {
	keys   [workspaceKeys]uint64
	places [workspaceKeys]int
	narrow [workspaceKeys]int32
	wide   [workspaceKeys]int64
	moved  [workspaceKeys][2]uint64 // room for any element
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// inWorkspaces shares out tasks that need a workspace.
func inWorkspaces(share cores.Parallel, n int, task func(w *workspace, i int)) error {
	return share(n, func(i int) {
		w, _ := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		task(w, i)
	})
}

// keys returns those of a range of the keys' column, or of its spare memory.
func (s sorter) keys(w *workspace, data []byte, from, to int) []uint64 {
	keys := w.keys[:to-from]
	s.order.Keys(keys, data[from*s.columns[0].size:], s.word)
	return keys
}

// short sorts the rows of a range that fits a workspace.
func (s sorter) short(w *workspace, from, to, length int) {
	places := w.rank(s.keys(w, s.columns[0].data, from, to), length)
	for _, c := range s.columns {
		data, moved := c.data[from*c.size:to*c.size], elements[byte](unsafe.Pointer(&w.moved), (to-from)*c.size)
		copy(moved, data)
		move(data, moved, c.size, places, false)
	}
}

// bucket sorts a range that fits a workspace, from the spare memory.
func (s sorter) bucket(w *workspace, from, to int) {
	places := w.rank(s.keys(w, s.columns[0].spare, from, to), to-from)
	for _, c := range s.columns {
		move(c.data[from*c.size:], c.spare[from*c.size:], c.size, places, false)
	}
}

// rank returns the places of the keys in the stable order of each row.
func (w *workspace) rank(keys []uint64, length int) []int {
	low, high := limitsOf(keys)
	keyBits, placeBits := bits.Len64(high-low), bits.Len(uint(len(keys)-1))
	places := w.places[:len(keys)]
	for i := range places {
		places[i] = i
	}
	switch lost := max(0, keyBits+placeBits-64); {
	case keyBits == 0:
	case keyBits+placeBits <= 32:
		sortPlaces(&quick.Int32, w.narrow[:], places, keys, low, 0, placeBits, length)
	default:
		sortPlaces(&quick.Int64, w.wide[:], places, keys, low, lost, placeBits, length)
		for row := 0; row < len(keys) && lost > 0; row += length {
			w.breakTies(places[row:][:length], keys, low, lost, placeBits)
		}
	}
	return places
}

// breakTies orders the places whose keys differ only in their last bits, which did not fit beside them.
func (w *workspace) breakTies(places []int, keys []uint64, low uint64, lost, placeBits int) {
	for first, end := 0, 1; first < len(places); first, end = end, end+1 {
		lead := (keys[places[first]] - low) >> lost
		for end < len(places) && (keys[places[end]]-low)>>lost == lead {
			end++
		}
		if end-first > 1 {
			sortPlaces(&quick.Int32, w.narrow[:], places[first:end], keys, low+lead<<lost, 0, placeBits, end-first)
		}
	}
}

// sortPlaces orders rows of places as integers that have (key-low)>>lost above the place. That must fit them.
func sortPlaces[K int32 | int64](s *quick.Sorter[K], room []K, places []int, keys []uint64, low uint64, lost, placeBits, length int) {
	entries, sign := room[:len(places)], K(1)<<(8*unsafe.Sizeof(K(0))-1)
	for i, place := range places {
		entries[i] = K((keys[place]-low)>>(lost&63)<<(placeBits&63)|uint64(place)) ^ sign
	}
	_ = s.Sort(entries, entries, nil, length, cores.Serial) // Serial does not fail
	for i, entry := range entries {
		places[i] = int(entry) & (1<<(placeBits&63) - 1)
	}
}
