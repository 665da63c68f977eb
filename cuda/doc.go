// Package cuda finds NVIDIA GPUs, and opens them as xrepl's devices.
//
// It needs Linux, NVIDIA's driver and NVRTC 12 or 13, and loads both at run time: a program that
// imports it starts on any machine, and GPUs says what is missing. Built with the tag cuda it calls
// the driver through gorgonia.org/cu instead, and then starts only where there is a GPU.
//
// With XREPL_CUDA_ISOLATE=1 each device gets its own context and no peer access, so that one GPU
// runs the code that moves data between several.
package cuda
