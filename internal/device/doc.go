// Package device is the interface that every kind of device implements, and the memory budget.
//
// A [Device] has its own memory and one ordered queue. Its commands are plain data, so that one in
// another process could carry them out, and nothing above this package asks which kind it has.
// A failure of queued work stops the queue; a [Recoverer] can say how far it got, and go on.
//
// A device computes either a [Launch], which is a program of package kernel, or a [Routine] such as [Sort] or [Gemm].
// Some kinds can do more, and say so by an interface: [Addressable], [Lender], [Gatherer], [Joiner] and [Collector].
// Package devicetest holds each kind to all of this.
//
// A [Budget] lends the devices' memory as leases. Go's collector does not see that memory, so the
// budget runs the collector itself when use has grown, and takes back the leases that nothing refers to.
package device
