// Bucket, as a stable counting sort. Each warp owns a segment of the keys. count finds how many of
// them each bin holds, scan turns that into where they go, and scatter goes through them again.
// Key, Out, THREADS and SHARED_BINS come from routine.go.

typedef unsigned long long Count;

struct Bin {
  long long start, last, step;
  long long reach;  // the highest key of this bin and all before it
};

struct Table {
  const Key* keys;
  const Bin* bins;
  Count* tallies;  // [bin][segment]
  const Count* starts;  // of each bin in the output
  Out *places, *ordinals;
  Count n, bin_count, segments, segment_length;
};

constexpr int AHEAD = 8;  // keys that a thread loads before it uses one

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
    const unsigned left = min(end - first, Count(32 * AHEAD));
    Key keys[AHEAD];
#pragma unroll
    for (int i = 0; i < AHEAD; i++) keys[i] = 32 * i + lane < left ? t.keys[first + 32 * i + lane] : 0;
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
  __shared__ Count shared[THREADS / 32][SHARED_BINS ? SHARED_BINS : 1];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const Count segment = Count(blockIdx.x) * (THREADS / 32) + warp;
  if (segment >= t.segments) return;

  Count* column = t.tallies + segment;
  Count* tallies = SHARED_BINS ? shared[warp] : column;
  const Count pitch = SHARED_BINS ? 1 : t.segments;
  for (Count b = lane; b < t.bin_count; b += 32) tallies[b * pitch] = SCATTER ? t.starts[b] + column[b * t.segments] : 0;
  __syncwarp();
  tally<SCATTER>(t, segment, tallies, pitch);
  if (SHARED_BINS && !SCATTER) {
    for (Count b = lane; b < t.bin_count; b += 32) column[b * t.segments] = tallies[b];
  }
}

extern "C" __global__ void __launch_bounds__(THREADS) count(const Table t) { pass<false>(t); }

extern "C" __global__ void __launch_bounds__(THREADS) scatter(const Table t) { pass<true>(t); }

struct Rows {
  const Count* in;
  Count *out, *totals;  // out may be in; totals may be null
  Count length;
};

// Each block writes the exclusive prefix sums of one row, and its total.
extern "C" __global__ void __launch_bounds__(THREADS) scan(const Rows rows) {
  __shared__ Count warp_totals[THREADS / 32];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const Count row = blockIdx.x * rows.length;
  Count total = 0;
  for (Count first = 0; first < rows.length; first += THREADS) {
    const Count i = first + threadIdx.x, value = i < rows.length ? rows.in[row + i] : 0;
    Count sum = value;
    for (unsigned distance = 1; distance < 32; distance *= 2) {
      const Count below = __shfl_up_sync(~0u, sum, distance);
      if (lane >= distance) sum += below;
    }
    if (lane == 31) warp_totals[warp] = sum;
    __syncthreads();
    for (unsigned w = 0; w < THREADS / 32; w++) {
      if (w == warp && i < rows.length) rows.out[row + i] = total + sum - value;
      total += warp_totals[w];
    }
    __syncthreads();
  }
  if (threadIdx.x == 0 && rows.totals) rows.totals[blockIdx.x] = total;
}
