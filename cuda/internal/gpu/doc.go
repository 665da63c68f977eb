// Package gpu implements device.Device over the CUDA driver.
//
// A device is a stream, and a queue whose locked OS thread makes every driver call that feeds that
// stream. The three calls that must not wait behind queued work (allocating, loading a kernel, and
// blocking in Finish) lock their caller's thread instead. Devices on one GPU share its primary
// context, and so its loaded kernels.
//
// A Buffer is its address. Every span and every box is checked against the live buffers before the
// GPU sees it, because one illegal address ruins CUDA for the whole process.
//
// A stream only ever waits for events that are already recorded, so streams cannot deadlock.
package gpu
