package device

// Recoverer is a Device that can go on after a failure of queued work. Any other is lost for good by its first.
type Recoverer interface {
	// OnFailure has alarm called, on any goroutine, as soon as queued work fails. alarm must not block.
	OnFailure(alarm func(error))
	// Progress counts the pieces of work that the device has been given, and those of them that have succeeded.
	// The second count stands still from a failure on. It does not wait.
	Progress() (given, succeeded uint64)
	// Confirm waits until the work queued so far can fail only with the whole device, and returns its failure.
	// On a GPU that is when the driver has accepted the work, which is much sooner than Finish.
	Confirm() error
	// Recover ends a failure, if there is one, after Finish has returned on all devices for all their work.
	// Buffers that the failed and the skipped work did not write are as they were. An error says that the device is lost for good.
	Recover() error
}
