// Package nvrtc finds NVIDIA's run-time compiler, turns CUDA C into cubins with it, and caches them
// in memory and on disk. It needs no driver and no GPU.
package nvrtc
