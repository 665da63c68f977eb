package device

// Addressable is a Device whose buffers lie in the process's own memory, so that a file can be read straight into them.
type Addressable interface {
	// Bytes waits for the work queued so far, and returns the memory of a span. The caller may use it until
	// it queues more work.
	Bytes(s Span) ([]byte, error)
}
