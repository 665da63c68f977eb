package engine

// A pending array that reads what a write overwrites is given the old elements, unless it is known to be dead. The collector
// finds that out late, so a loop of writes leaves a trail of old buffers. An interpreter often knows at once.

// lifetime says how long a storage may be asked for by name.
type lifetime struct {
	once bool // set without the lock, and so read only by operations that are given the array itself
	over bool
}

// UsedOnce promises that a new array is only going to be the operand of one call of Elementwise, Update or Reduce.
// From then on it counts as dead, but for the pending arrays that read it.
func (a *Array) UsedOnce() { a.base.lifetime.once = true }

// spend notes that an operation reads the storage by name.
func (st *storage) spend() {
	if st.lifetime.once {
		st.touch()
		st.lifetime.over = true
	}
}
