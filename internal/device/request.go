package device

// Request asks for devices on a machine's GPUs. The zero value asks for one on each, with all its memory.
type Request struct {
	Count  int   // of devices, which are dealt over the GPUs in turn; zero for one on each
	Memory int64 // each device's limit; zero for its share of its GPU's free memory

	// These are set by a rank of a job.
	GPUs      []int // the only ones to use, by their places among those that the process sees
	Processes int   // how many use those GPUs, and have equal parts of their memory
}
