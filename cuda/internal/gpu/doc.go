// Package gpu implements device.Device over the CUDA driver.
//
// A device is a stream, and a queue whose work makes every driver call that feeds that stream, on a
// locked OS thread with the context current. Waking a thread costs more than a launch, so an idle queue
// does brief work on its caller's. The three calls that must not wait behind queued work (allocating,
// loading a kernel, and blocking in Finish) bypass it. Devices on one GPU share its primary context,
// and so its loaded kernels.
//
// A Buffer is its address. Every span and every box is checked against the live buffers before the
// GPU sees it, because one illegal address ruins CUDA for the whole process.
//
// Halt makes no driver call, since any might wait for the endless kernel that it is to stop.
//
// A stream only ever waits for events that are already recorded, so streams cannot deadlock.
//
// Start at open.go and device.go. Package render writes all kernels, which launch.go and routine.go start. Bytes come from:
//
//   - the host, through a ring of pinned memory (staging.go);
//   - a device of this process, by the best link that a probe has passed (exchange.go, link.go);
//   - another rank of the job, by a carrier (carrier*.go). A seat there is a GPU's rank in NCCL, which its devices share;
//   - a process outside the job, through a clique (clique.go).
package gpu
