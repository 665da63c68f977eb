package device

// Addressable is a Device whose buffers lie in the process's own memory, so that a file can be read straight into them.
type Addressable interface {
	// Bytes waits for the work queued so far, and returns the memory of a span. The caller may use it until
	// it queues more work.
	Bytes(s Span) ([]byte, error)
}

// Lender is a Device that lets others' work use its memory in place, so that a network can send from it and receive into it.
type Lender interface {
	// Lend queues work that runs even after a failure, which it is given. Its error fails the device.
	Lend(work func(memory func(Span) ([]byte, error), failure error) error)
}
