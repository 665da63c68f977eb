// Bucket for a few bins of step 1: each key is tried against each bin, and the tallies lie in registers.

extern "C" __global__ void __launch_bounds__(THREADS) count(const Table t) {
  const unsigned lane = threadIdx.x % 32;
  const Count segment = Count(blockIdx.x) * (THREADS / 32) + threadIdx.x / 32;
  if (segment >= t.segments) return;
  unsigned tallies[HELD_BINS] = {};
  const Count end = min(t.n, (segment + 1) * t.segment_length);
  for (Count first = segment * t.segment_length; first < end; first += 32 * AHEAD) {
    Key keys[AHEAD];
    const unsigned left = load_keys(t, first, end, keys);
#pragma unroll
    for (int i = 0; i < AHEAD; i++) {
#pragma unroll
      for (int b = 0; b < HELD_BINS; b++) tallies[b] += (32 * i + lane < left) & (Count(keys[i]) - t.few[b].start < t.few[b].count);
    }
  }
#pragma unroll
  for (int b = 0; b < HELD_BINS; b++) {
    tallies[b] = warp_sum(tallies[b]);
    if (lane == 0 && b < t.bin_count) t.tallies[b * t.segments + segment] = tallies[b];
  }
}

// A warp lines each bin's keys up in shared memory, so that it writes long runs.
extern "C" __global__ void __launch_bounds__(THREADS) scatter(const Table t) {
  static_assert(32 * AHEAD <= 256, "a place among the loaded keys must fit a byte");
  __shared__ Key loaded[THREADS / 32][32 * AHEAD];
  __shared__ unsigned char lines[THREADS / 32][HELD_BINS][32 * AHEAD];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const Count segment = Count(blockIdx.x) * (THREADS / 32) + warp;
  if (segment >= t.segments) return;
  Count to[HELD_BINS];
#pragma unroll
  for (int b = 0; b < HELD_BINS; b++) to[b] = b < t.bin_count ? t.starts[b] + t.tallies[b * t.segments + segment] : 0;

  const Count end = min(t.n, (segment + 1) * t.segment_length);
  for (Count first = segment * t.segment_length; first < end; first += 32 * AHEAD) {
    Key keys[AHEAD];
    const unsigned left = load_keys(t, first, end, keys);
    unsigned lengths[HELD_BINS] = {};
#pragma unroll
    for (int i = 0; i < AHEAD; i++) {
      loaded[warp][32 * i + lane] = keys[i];
#pragma unroll
      for (int b = 0; b < HELD_BINS; b++) {
        const bool held = (32 * i + lane < left) & (Count(keys[i]) - t.few[b].start < t.few[b].count);
        const unsigned holders = __ballot_sync(~0u, held);
        if (held) lines[warp][b][lengths[b] + __popc(holders & ((1u << lane) - 1))] = 32 * i + lane;
        lengths[b] += __popc(holders);
      }
    }
    __syncwarp();
#pragma unroll
    for (int b = 0; b < HELD_BINS; b++) {
#pragma unroll 1
      for (unsigned j = lane; j < lengths[b]; j += 32) {
        const unsigned place = lines[warp][b][j];
        t.places[to[b] + j] = first + place;
        if (t.ordinals) t.ordinals[to[b] + j] = Count(loaded[warp][place]) - t.few[b].start;
      }
      to[b] += lengths[b];
    }
    __syncwarp();
  }
}
