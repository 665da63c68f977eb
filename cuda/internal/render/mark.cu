// Mark: a warp evaluates the program over one run of 1024 points, and each of its threads keeps one word of the bits.

struct alignas(16) Table {
  Scalars scalars;
  unsigned* bits;
  unsigned long long* counts;
  Count points;
  Operands operands;
  Place step;  // from one point to the next
};
static_assert(sizeof(Table) == TABLE_BYTES, "mark.go lays the table out differently");

constexpr int RUN_POINTS = 1024;
constexpr int SHARERS = 32 / LANES;  // threads whose packs make one word; also the packs of each thread

// Returns the word of a whole run that word_number names.
XR_INLINE unsigned mark_packs(const Table& table, const Place& start) {
  const unsigned lane = threadIdx.x % 32;
  unsigned kept = 0;
#pragma unroll 1
  for (int first = 0; first < SHARERS; first += UNROLL) {
    const Place at = start.moved(table.step, (32 * first + lane) * LANES);
    Inputs<LANES> inputs[UNROLL];
#pragma unroll
    for (int k = 0; k < UNROLL; k++) inputs[k].load(table.operands, at.moved(table.step, 32 * LANES * k));
#pragma unroll
    for (int k = 0; k < UNROLL; k++) {
      unsigned word = 0;
#pragma unroll
      for (int i = 0; i < LANES; i++) {
        word |= unsigned(inputs[k].evaluate(i, table.scalars, table.operands, at.moved(table.step, 32 * LANES * k + i)).value != 0) << i;
      }
      if constexpr (LANES == 1) {
        word = __ballot_sync(~0u, word);
      } else {
        word <<= lane % SHARERS * LANES;
#pragma unroll
        for (int distance = 1; distance < SHARERS; distance *= 2) word |= __shfl_xor_sync(~0u, word, distance);
      }
      if (lane % SHARERS == first + k) kept = word;
    }
  }
  return kept;
}

XR_INLINE unsigned word_number(unsigned lane) { return lane % SHARERS * LANES + lane / SHARERS; }

// The same for a last run of fewer points.
XR_INLINE unsigned mark_rest(const Table& table, const Place& start, unsigned points) {
  const unsigned lane = threadIdx.x % 32;
  unsigned kept = 0;
#pragma unroll 1
  for (unsigned first = 0; first < points; first += 32) {
    const Place at = start.moved(table.step, min(first + lane, points - 1));
    Inputs<1> input;
    input.load(table.operands, at);
    const bool holds = input.evaluate(0, table.scalars, table.operands, at).value != 0;
    const unsigned word = __ballot_sync(~0u, holds && first + lane < points);
    if (word_number(lane) == first / 32) kept = word;
  }
  return kept;
}

XR_INLINE void body(const Table& table) {
  const Count run = Count(blockIdx.x) * (THREADS / 32) + threadIdx.x / 32, first = run * RUN_POINTS;
  if (first >= table.points) return;
  const Place start = Place{}.moved(table.step, first);
  const Count left = table.points - first;
  const unsigned word = left >= RUN_POINTS ? mark_packs(table, start) : mark_rest(table, start, left);
  table.bits[32 * run + word_number(threadIdx.x % 32)] = word;
  const unsigned count = warp_sum<unsigned>(__popc(word));
  if (threadIdx.x % 32 == 0) table.counts[run] = count;
}

extern "C" __global__ void __launch_bounds__(THREADS) RUN
