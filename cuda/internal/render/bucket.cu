// Bucket, as a stable counting sort. Each warp owns a segment of the keys. count finds how many of
// them each bin holds, scan turns that into where they go, and scatter goes through them again.
// bucket_few.cu or bucket_many.cu follows, with count and scatter. Key, THREADS and HELD_BINS,
// the most bins whose tallies stay on the chip, come from bucket.go.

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
  Key *places, *ordinals;
  Count n, bin_count, segments, segment_length;
  struct {
    Count start, count;
  } few[8];  // for bucket_few.cu: the bins, then empty ones
};

constexpr int AHEAD = 8;  // keys that a thread loads before it uses one

// Loads the next keys of a segment, and returns how many there are. Lane l gets those at l, l+32 and so on.
__device__ __forceinline__ unsigned load_keys(const Table& t, Count first, Count end, Key (&keys)[AHEAD]) {
  const unsigned left = min(end - first, Count(32 * AHEAD)), lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < AHEAD; i++) keys[i] = 32 * i + lane < left ? t.keys[first + 32 * i + lane] : 0;
  return left;
}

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
    const Count sum = warp_running_sum(value);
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
