package device

// Host is the number of main memory among the devices.
const Host = -1

// Info describes a device.
type Info struct {
	ID     int
	Name   string // "gpu:0", "cpu:3", "host"
	Model  string // "NVIDIA H100, part 2 of 4"
	Memory int64  // the limit in bytes, which a Pool keeps
	// Steps is roughly how many statements of users' kernels it runs in a second, over all threads.
	Steps float64
	// QuickSorts is a number of elements below which a sort takes less time than a few waits for the host. It may be zero.
	QuickSorts int
	// Dry says that it holds no values, and must be asked for none. Either all devices of a machine are dry, or none is.
	Dry bool

	// A device of a job is served by a Rank on a machine named Host, and a Carrier such as "NCCL" joins it to other ranks.
	// Without a job these are zero.
	Rank          int
	Host, Carrier string
}

// Buffer is a handle to memory on a device. Zero is no buffer.
type Buffer uint64

// Span is a run of bytes in a buffer.
type Span struct {
	Buffer        Buffer
	Offset, Bytes int64
}

// Event marks a place in a device's queue. It needs no release, and stays usable for ever.
type Event struct {
	Device int
	Serial uint64
}

// Message is one end of a paired send and receive. The ends have equal tags and equal lengths.
type Message struct {
	Peer int
	Tag  uint64
	Span Span
}

// Route is the best way in which a device gets another's data. Each allows the ones before it.
type Route uint8

// The routes.
const (
	Relay  Route = iota // Download there, then Upload here
	Paired              // Exchange, and Wait for the peer's events
	Direct              // a launch here may also Load from the peer's buffers
)

// Device has its own memory and one ordered queue. Its methods are safe for several goroutines.
//
// A method without an error result only queues work; its arguments belong to the device until that
// work is done. When queued work fails, the device skips all later work, and Finish reports the
// failure from then on, or until a Recoverer has recovered. So does a device that receives from, or
// waits for, work that has failed: a wrong value is never delivered, and nothing hangs.
type Device interface {
	Info() Info

	// Alloc returns bytes (more than zero) of undefined content, aligned for any vector load.
	// When the hardware has no room, the error wraps ErrNoRoom and the device stays usable.
	Alloc(bytes int64) (Buffer, error)
	// Free releases a buffer after the work queued so far. A later Alloc can use its memory.
	Free(b Buffer)

	// Upload and Download copy between a span and Go memory of the same length.
	Upload(dst Span, src []byte)
	Download(dst []byte, src Span)

	// RouteFrom says how this device gets data from the one with that ID, which may be of any kind.
	RouteFrom(peer int) Route
	// Exchange sends and receives as one step: earlier work on both ends comes before a message, and
	// later work on both ends after it. Callers queue each step on all its devices before the next.
	Exchange(sends, receives []Message)

	// Compile readies a launch without queueing it, and counts the kernels that no cache held.
	Compile(l *Launch) (compiled int, err error)
	// Launch queues a launch that Compile accepted.
	Launch(l *Launch)
	// Fork is Launch for a Store that runs beside the later work, up to the next Join, which must come before any Free or
	// Close. That work writes nothing that the launch touches and reads nothing that it writes, and its events do not cover it.
	Fork(l *Launch)
	// Join holds later work back until the forked launches are done.
	Join()

	// Prepare readies a routine without queueing it. It returns the bytes of scratch that Call needs,
	// and counts the kernels that no cache held.
	Prepare(r Routine) (scratch int64, compiled int, err error)
	// Call queues a routine that Prepare accepted.
	Call(r Routine, scratch Buffer)
	// Halt takes effect at once, past the queue. While it is on, queued and running Threads that have a verdict end within
	// milliseconds. No other work is touched.
	Halt(on bool)

	// Record marks the end of the work queued so far.
	Record() Event
	// Wait holds later work back until an event of a peer, whose route is not Relay, has passed.
	Wait(e Event)
	// Finish blocks the caller until one of the device's own events has passed.
	Finish(e Event) error

	// Close waits for the queue, and releases all that the device holds.
	Close() error
}
