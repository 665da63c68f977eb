// A gather from a source far larger than the cache. A random read from memory costs 64 bytes or more, and
// one from the cache much less, so the indices are served bin by bin: a bin is a range of the source that
// the cache holds.
//
// sort orders each tile of indices by bin, and leaves them where that tile of the output belongs. serve
// goes through the bins in turn, and replaces each index with its element. unsort puts each tile's elements
// in their order. A tile whose indices lie close together is gathered by sort at once, and the others skip it.
//
// SOURCE, the gathered operand, and MAX_RUNS come from gather.go. The program gives the index.

typedef unsigned Key;  // an index that the source holds, or else NO_KEY
constexpr Key NO_KEY = ~0u;
constexpr unsigned NO_RANK = 0xffff, EACH = TILE / THREADS;
static_assert(TILE < NO_RANK && EACH % 2 == 0 && EACH >= 4);

struct alignas(16) Table {
  Scalars scalars;
  Operands operands;
  unsigned* ranks;         // two to a word: where in its tile each point's index went
  unsigned short* starts;  // [bin][tile]: where in the tile the bin's run begins; then where the last ends
  unsigned* missed;        // set if the source lacks an index; may be null
  unsigned long long points;
  unsigned tiles, runs;  // the latter for each warp of serve
  unsigned bins, shift;  // a bin has 1 << shift elements
  Place step;            // from one point to the next
};
static_assert(sizeof(Table) == TABLE_BYTES, "gather.go lays the table out differently");

XR_INLINE Output* tile_of(const Table& t, unsigned tile) {
  return static_cast<Output*>(t.operands.base[0]) + size_t(tile) * TILE;
}
XR_INLINE unsigned length_of(const Table& t, unsigned tile) { return min(t.points - 1ull * tile * TILE, 1ull * TILE); }
XR_INLINE unsigned short& start_of(const Table& t, unsigned bin, unsigned tile) { return t.starts[size_t(bin) * t.tiles + tile]; }
XR_INLINE unsigned& ranks_of(const Table& t, unsigned pair) { return t.ranks[size_t(blockIdx.x) * (TILE / 2) + pair * THREADS + threadIdx.x]; }
XR_INLINE const Output* source_of(const Table& t) { return static_cast<const Output*>(t.operands.base[SOURCE]); }

// A thread has the points threadIdx.x, threadIdx.x + THREADS and so on. Point 0 stands in for any beyond the end.
XR_INLINE void load_keys(const Table& t, unsigned length, Key (&keys)[EACH]) {
  bool missed = false;
#pragma unroll
  for (unsigned i = 0; i < EACH; i++) {
    const unsigned point = i * THREADS + threadIdx.x;
    const Place at = Place{}.moved(t.step, Count(blockIdx.x) * TILE + (point < length ? point : 0));
    Inputs<1> inputs;
    inputs.load(t.operands, at);
    const long long index = inputs.evaluate(0, t.scalars, t.operands, at).index;
    const bool held = t.operands.holds(INDEXED - 1, index);
    missed |= !held;
    keys[i] = held && point < length ? Key(index) : NO_KEY;
  }
  if (missed && t.missed) *t.missed = 1;
}

// Says whether most of a sample of the block's keys lie near their neighbour's, or within a bin of their warp's first.
XR_INLINE bool lie_close(const Table& t, const Key (&keys)[EACH]) {
  const Key first = __shfl_sync(~0u, keys[0], 0);
  unsigned far = 0;
#pragma unroll
  for (unsigned sample = 1; sample <= 4; sample++) {
    const Key key = keys[sample * EACH / 4 - 1], neighbour = __shfl_xor_sync(~0u, key, 1);
    far += __usad(key, first, 0) >> t.shift != 0 && __usad(key, neighbour, 0) >= 8;
  }
  return __syncthreads_count(far > 2) < THREADS / 4;
}

// Turns the counts of the bins into their starts, and returns their sum. The whole block calls it.
XR_INLINE unsigned add_up(unsigned (&counts)[THREADS]) {
  __shared__ unsigned warp_totals[THREADS / 32];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, count = counts[threadIdx.x];
  const unsigned sum = warp_running_sum(count);
  unsigned total = 0;
  if (lane == 31) warp_totals[warp] = sum;
  __syncthreads();
#pragma unroll
  for (unsigned w = 0; w < THREADS / 32; w++) {
    if (w == warp) counts[threadIdx.x] = total + sum - count;
    total += warp_totals[w];
  }
  __syncthreads();
  return total;
}

extern "C" __global__ void __launch_bounds__(THREADS, 4) sort(PARAMETER Table t) {
  __shared__ unsigned counts[THREADS];  // of the bins, which are no more than the threads
  __shared__ Key sorted[TILE];
  const unsigned tile = blockIdx.x, length = length_of(t, tile);
  Output* out = tile_of(t, tile);
  counts[threadIdx.x] = 0;
  Key keys[EACH];
  load_keys(t, length, keys);

  // With one bin, which serves only to check the indices, there is no scratch and no other kernel.
  if (t.bins == 1 || lie_close(t, keys)) {
    Output values[EACH];
#pragma unroll
    for (unsigned i = 0; i < EACH; i++) values[i] = keys[i] != NO_KEY ? source_of(t)[keys[i]] : Output{};
#pragma unroll
    for (unsigned i = 0; i < EACH; i++) {
      if (i * THREADS + threadIdx.x < length) out[i * THREADS + threadIdx.x] = values[i];
    }
    for (unsigned bin = threadIdx.x; t.bins > 1 && bin <= t.bins; bin += THREADS) start_of(t, bin, tile) = 0;
    return;
  }

#pragma unroll
  for (Key key : keys) {
    if (key != NO_KEY) atomicAdd(&counts[key >> t.shift], 1);
  }
  __syncthreads();
  const unsigned total = add_up(counts);
  for (unsigned bin = threadIdx.x; bin <= t.bins; bin += THREADS) start_of(t, bin, tile) = bin < t.bins ? counts[bin] : total;
  __syncthreads();
#pragma unroll
  for (unsigned pair = 0; pair < EACH / 2; pair++) {
    unsigned ranks = 0;
#pragma unroll
    for (unsigned half = 0; half < 2; half++) {
      const Key key = keys[2 * pair + half];
      unsigned rank = NO_RANK;
      if (key != NO_KEY) sorted[rank = atomicAdd(&counts[key >> t.shift], 1)] = key;
      ranks |= rank << 16 * half;
    }
    ranks_of(t, pair) = ranks;
  }
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < EACH; i++) {
    const unsigned rank = i * THREADS + threadIdx.x;
    if (rank < total) out[rank] = from_bits<Output>(sorted[rank], 0);
  }
}

// A warp serves one bin's runs in a few tiles, as if they lay end to end.
extern "C" __global__ void __launch_bounds__(THREADS) serve(PARAMETER Table t) {
  constexpr unsigned AHEAD = sizeof(Output) > 8 ? 4 : 8;  // reads that a thread has in flight
  const unsigned blocks = gridDim.x / t.bins, bin = blockIdx.x / blocks, lane = threadIdx.x % 32;
  const unsigned first = ((blockIdx.x - bin * blocks) * (THREADS / 32) + threadIdx.x / 32) * t.runs;
  const unsigned bound = lane < 2 * t.runs && first + lane / 2 < t.tiles ? start_of(t, bin + lane % 2, first + lane / 2) : 0;
  unsigned ends[MAX_RUNS], skips[MAX_RUNS], total = 0;
#pragma unroll
  for (unsigned run = 0; run < MAX_RUNS; run++) {
    const unsigned start = __shfl_sync(~0u, bound, 2 * run);
    skips[run] = run * TILE + start - total;
    ends[run] = total += __shfl_sync(~0u, bound, 2 * run + 1) - start;
  }
  Output* out = tile_of(t, first);
#pragma unroll 1
  for (unsigned number = lane; number < total; number += 32 * AHEAD) {
    unsigned places[AHEAD];
    Key keys[AHEAD];
    Output values[AHEAD];
#pragma unroll
    for (unsigned i = 0; i < AHEAD; i++) {
      const unsigned n = number + 32 * i;
      unsigned skip = skips[0];
#pragma unroll
      for (unsigned run = 1; run < MAX_RUNS; run++) skip = n >= ends[run - 1] ? skips[run] : skip;
      places[i] = n + skip;
      if (n < total) keys[i] = *reinterpret_cast<const Key*>(out + places[i]);
    }
#pragma unroll
    for (unsigned i = 0; i < AHEAD; i++) {
      if (number + 32 * i < total) values[i] = source_of(t)[keys[i]];
    }
#pragma unroll
    for (unsigned i = 0; i < AHEAD; i++) {
      if (number + 32 * i < total) out[places[i]] = values[i];
    }
  }
}

extern "C" __global__ void __launch_bounds__(THREADS) unsort(PARAMETER Table t) {
  __shared__ Output sorted[TILE];
  const unsigned tile = blockIdx.x, length = length_of(t, tile), total = start_of(t, t.bins, tile);
  if (total == 0) return;  // sort has gathered the tile, as it does any that has no key
  Output* out = tile_of(t, tile);
  Output values[EACH];
  unsigned pairs[EACH / 2];
#pragma unroll
  for (unsigned i = 0; i < EACH; i++) values[i] = out[min(i * THREADS + threadIdx.x, total - 1)];
#pragma unroll
  for (unsigned pair = 0; pair < EACH / 2; pair++) pairs[pair] = ranks_of(t, pair);
#pragma unroll
  for (unsigned i = 0; i < EACH; i++) sorted[i * THREADS + threadIdx.x] = values[i];
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < EACH; i++) {
    const unsigned point = i * THREADS + threadIdx.x, rank = pairs[i / 2] >> i % 2 * 16 & 0xffff;
    if (point < length) out[point] = rank != NO_RANK ? sorted[rank] : Output{};
  }
}
