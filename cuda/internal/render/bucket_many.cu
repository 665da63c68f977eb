// Bucket for any bins: each key is looked up, and the lanes whose keys share a bin advance its tally.

// Returns the bin that holds key, or the number of bins, and the key's rank within it.
__device__ __forceinline__ unsigned find(const Bin* __restrict__ bins, unsigned count, long long key, Count& ordinal) {
  int b = 0;
  for (unsigned left = count; left > 1; left -= left / 2) {
    if (__ldg(&bins[b + left / 2].start) <= key) b += left / 2;
  }
  // Bins that interleave make this go further back.
  for (; b >= 0; b--) {
    const longlong2 range = __ldg(reinterpret_cast<const longlong2*>(&bins[b].start));
    const longlong2 more = __ldg(reinterpret_cast<const longlong2*>(&bins[b].step));
    if (key > more.y || key < range.x) break;
    if (key > range.y) continue;
    const Count distance = Count(key) - Count(range.x), step = more.x;
    ordinal = step == 1 ? distance : distance / step;
    if (ordinal * step == distance) return b;
  }
  return count;
}

// Returns the lanes of the warp that have the same bin, which is at most highest.
__device__ __forceinline__ unsigned lanes_alike(unsigned bin, unsigned highest) {
  unsigned alike = ~0u;
  for (unsigned bit = 1; bit <= highest; bit <<= 1) {
    const unsigned set = __ballot_sync(~0u, bin & bit);
    alike &= bin & bit ? set : ~set;
  }
  return alike;
}

// Goes through a segment in order, advancing each bin's tally. Tallies lie pitch apart.
template <bool SCATTER> __device__ __forceinline__ void tally(const Table& t, Count segment, Count* tallies, Count pitch) {
  const unsigned lane = threadIdx.x % 32, bins = t.bin_count;
  const Count end = min(t.n, (segment + 1) * t.segment_length);
  for (Count first = segment * t.segment_length; first < end; first += 32 * AHEAD) {
    Key keys[AHEAD];
    const unsigned left = load_keys(t, first, end, keys);
#pragma unroll
    for (int i = 0; i < AHEAD; i++) {
      Count ordinal = 0;
      const unsigned bin = 32 * i + lane < left ? find(t.bins, bins, keys[i], ordinal) : bins;
      const unsigned alike = lanes_alike(bin, bins), before = __popc(alike & ((1u << lane) - 1));
      const Count to = bin < bins ? tallies[bin * pitch] + before : 0;
      __syncwarp();
      if (bin < bins && alike >> lane == 1) tallies[bin * pitch] = to + 1;
      __syncwarp();
      if (SCATTER && bin < bins) {
        t.places[to] = first + 32 * i + lane;
        if (t.ordinals) t.ordinals[to] = ordinal;
      }
    }
  }
}

template <bool SCATTER> __device__ __forceinline__ void pass(const Table& t) {
  __shared__ Count shared[THREADS / 32][HELD_BINS ? HELD_BINS : 1];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const Count segment = Count(blockIdx.x) * (THREADS / 32) + warp;
  if (segment >= t.segments) return;

  Count* column = t.tallies + segment;
  Count* tallies = HELD_BINS ? shared[warp] : column;
  const Count pitch = HELD_BINS ? 1 : t.segments;
  for (Count b = lane; b < t.bin_count; b += 32) tallies[b * pitch] = SCATTER ? t.starts[b] + column[b * t.segments] : 0;
  __syncwarp();
  tally<SCATTER>(t, segment, tallies, pitch);
  if (HELD_BINS && !SCATTER) {
    for (Count b = lane; b < t.bin_count; b += 32) column[b * t.segments] = tallies[b];
  }
}

extern "C" __global__ void __launch_bounds__(THREADS) count(const Table t) { pass<false>(t); }

extern "C" __global__ void __launch_bounds__(THREADS) scatter(const Table t) { pass<true>(t); }
