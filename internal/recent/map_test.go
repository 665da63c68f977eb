package recent

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAMapKeepsTheLatestEntriesAndFewOthers(t *testing.T) {
	const size = 5
	m, random := Map[int, int]{Size: size}, rand.New(rand.NewPCG(1, 2))
	var latest []int // the keys by their last use, the latest first
	for range 10_000 {
		key := random.IntN(4 * size)
		age := slices.Index(latest, key)
		value, loaded := m.LoadOrStore(key, -key)
		if value != -key || loaded && (age < 0 || age >= 2*size) || !loaded && age >= 0 && age < size {
			t.Fatalf("key %d of age %d gave %d, %v", key, age, value, loaded)
		}
		latest = slices.Insert(slices.DeleteFunc(latest, func(k int) bool { return k == key }), 0, key)
	}
	for _, key := range latest {
		m.Delete(key)
		if _, ok := m.Load(key); ok {
			t.Errorf("key %d outlasts Delete", key)
		}
	}
}
