// Compact: a warp serves one run of 1024 points. It loads only the packs that have a mark, and lines their marked
// elements up in shared memory, so that it writes whole sectors. Element, PLACES, STRIDED and THREADS come from compact.go.

typedef unsigned long long Count;

constexpr int RUN_POINTS = 1024;
constexpr int LANES = 16 / sizeof(Element);       // elements of a pack
constexpr int SHARERS = 32 / LANES;               // threads whose packs have their marks in one word; also the packs of each thread
constexpr int AHEAD = SHARERS < 4 ? SHARERS : 4;  // packs that a thread loads before it uses one

struct alignas(16) Pack {
  Element lane[LANES];
};

struct Table {
  const unsigned* bits;
  const Count* ends;  // of each run's elements in the output
  const Element* in;
  Element* out;
  long long first, stride;  // point i stands for in[first + i*stride], or with PLACES for that index itself
  Count points, room;
};

// Returns the pack from a point on. Only its marked lanes are defined.
template <bool DENSE> __device__ __forceinline__ Pack load(const Table& t, Count point, unsigned marks) {
  const long long stride = STRIDED ? t.stride : 1, at = t.first + (long long)point * stride;
  Pack pack = {};
#if PLACES
#pragma unroll
  for (int i = 0; i < LANES; i++) pack.lane[i] = at + i * stride;
#else
  if constexpr (DENSE) {
    if (marks != 0) pack = *reinterpret_cast<const Pack*>(t.in + at);
  } else {
#pragma unroll
    for (int i = 0; i < LANES; i++) {
      if (marks >> i & 1) pack.lane[i] = t.in[at + i * stride];
    }
  }
#endif
  return pack;
}

template <bool DENSE> __device__ __forceinline__ void compact_run(const Table& t, Count run, Element* line) {
  const unsigned lane = threadIdx.x % 32, shift = lane % SHARERS * LANES, own_word = t.bits[32 * run + lane];
  const Count start = run == 0 ? 0 : t.ends[run - 1];
  const unsigned end = warp_running_sum<unsigned>(__popc(own_word)), begin = end - __popc(own_word);
  unsigned done = 0;
#pragma unroll 1
  for (int first = 0; first < SHARERS; first += AHEAD) {
    unsigned words[AHEAD];
    Pack packs[AHEAD];
#pragma unroll
    for (int k = 0; k < AHEAD; k++) {
      words[k] = __shfl_sync(~0u, own_word, (first + k) * LANES + lane / SHARERS);
      packs[k] = load<DENSE>(t, run * RUN_POINTS + (32 * (first + k) + lane) * LANES, words[k] >> shift & ((1u << LANES) - 1));
    }
#pragma unroll
    for (int k = 0; k < AHEAD; k++) {
      unsigned at = __shfl_sync(~0u, begin, (first + k) * LANES + lane / SHARERS) - done + __popc(words[k] & ((1u << shift) - 1));
#pragma unroll
      for (int i = 0; i < LANES; i++) {
        if (words[k] >> shift >> i & 1) line[at++] = packs[k].lane[i];
      }
    }
    const int count = __shfl_sync(~0u, end, (first + AHEAD) * LANES - 1) - done;
    const Count to = start + done;
    if (to + count > t.room) return;
    __syncwarp();
    for (int i = int(lane) - int(to % 32); i < count; i += 32) {
      if (i >= 0) t.out[to + i] = line[i];
    }
    __syncwarp();
    done += count;
  }
}

extern "C" __global__ void __launch_bounds__(THREADS) compact(const Table t) {
  __shared__ Element lines[THREADS / 32][32 * AHEAD * LANES];
  const Count run = Count(blockIdx.x) * (THREADS / 32) + threadIdx.x / 32;
  if (run * RUN_POINTS >= t.points) return;
  const bool dense = !PLACES && !STRIDED && t.first % LANES == 0 && (run + 1) * RUN_POINTS <= t.points;
  if (dense) compact_run<true>(t, run, lines[threadIdx.x / 32]);
  else compact_run<false>(t, run, lines[threadIdx.x / 32]);
}
