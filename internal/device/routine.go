package device

// Routine is an algorithm that the kernel IR cannot express, with its arguments.
// Its buffers lie on the device that is called, and are dense from their first byte.
type Routine interface{ routine() }
