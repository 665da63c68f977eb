// Sums over the 32 threads of a warp, all of which must make the call.

// Returns the sum of the values of this thread and of those before it.
template <class T> __device__ __forceinline__ T warp_running_sum(T value) {
#pragma unroll
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const T before = __shfl_up_sync(~0u, value, distance);
    if (threadIdx.x % 32 >= distance) value += before;
  }
  return value;
}

// Returns the sum of all the values to the warp's first thread, and parts of it to the others.
template <class T> __device__ __forceinline__ T warp_sum(T value) {
#pragma unroll
  for (unsigned distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
  return value;
}

