package engine

import (
	"math/rand/v2"
	"sync"
)

// Draws is the state of a random stream. Its lock is taken before the engine's.
type Draws struct {
	sync.Mutex
	Seed  int64
	Calls uint64 // since the seed was set
}

var draws = Draws{Seed: rand.Int64()}

// RandomStream returns the stream that the calling goroutine draws from.
func RandomStream() *Draws {
	if r := Rehearsing(); r != nil {
		return &r.draws
	}
	return &draws
}
