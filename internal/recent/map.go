package recent

import "sync"

// Map keeps at least the Size entries that were used last, and at most twice as many.
// It is safe for several goroutines.
type Map[K comparable, V any] struct {
	Size int

	mu sync.Mutex
	// An entry that is used goes to young. When that is full it replaces old, whose entries are forgotten.
	young, old map[K]entry[K, V]
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

// Load returns the value of a key, if the map has one. It does not keep the caller's key.
func (m *Map[K, V]) Load(key K) (value V, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.load(key)
}

// LoadOrStore returns the value of a key and true. If the map has none, it stores the given one and returns that.
func (m *Map[K, V]) LoadOrStore(key K, value V) (actual V, loaded bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if known, ok := m.load(key); ok {
		return known, true
	}
	m.store(entry[K, V]{key, value})
	return value, false
}

// Delete forgets a key.
func (m *Map[K, V]) Delete(key K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.young, key)
	delete(m.old, key)
}

func (m *Map[K, V]) load(key K) (V, bool) {
	e, ok := m.young[key]
	if !ok {
		if e, ok = m.old[key]; ok {
			m.store(e)
		}
	}
	return e.value, ok
}

func (m *Map[K, V]) store(e entry[K, V]) {
	if m.young == nil || len(m.young) >= m.Size {
		m.young, m.old = map[K]entry[K, V]{}, m.young
	}
	m.young[e.key] = e
}
