package jupyter

// A channel of capacity one serves as a mailbox, which neither side waits for.

// offer puts a value in a mailbox, unless that is full.
func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// drain empties a mailbox.
func drain[T any](from <-chan T) {
	select {
	case <-from:
	default:
	}
}
