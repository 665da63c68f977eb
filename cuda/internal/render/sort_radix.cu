// Sort for long rows: a radix sort with one pass for each byte of the keys, the lowest first. A row is
// cut into segments, one for each block. count finds how many keys of a segment have each digit, scan
// sums that along the row, and scatter moves the segment a tile at a time. It orders each tile in shared
// memory first, so that neighbouring threads write neighbouring elements.
// order.cu comes before this. Payload and ITEMS, the elements of a tile for each thread, come from sort.go.

constexpr unsigned DIGITS = 256, WARPS = THREADS / 32, TILE = THREADS * ITEMS;
static_assert(DIGITS == THREADS, "each thread keeps the books of one digit");

struct Pass {
  Order order;
  const Element* keys;
  Element* keys_out;
  const Payload* payload;  // may be null
  Payload* payload_out;
  Count* tallies;  // [row][digit][segment]
  Count* totals;   // [row][digit]
  Count length, segments, segment_length, byte;
};

struct Segment {
  Count row, first, end;  // first and end count from the start of all rows
  Count* tally;           // of this thread's digit
};

__device__ __forceinline__ Segment own_segment(const Pass& p) {
  const Count row = blockIdx.x / p.segments, number = blockIdx.x % p.segments, first = number * p.segment_length;
  return {row, row * p.length + first, row * p.length + min(p.length, first + p.segment_length),
          p.tallies + (row * DIGITS + threadIdx.x) * p.segments + number};
}

__device__ __forceinline__ unsigned digit_of(const Pass& p, Element e) { return byte_of(key_of(p.order, e), p.byte); }

// Returns the sum of the values of this lane and those below it.
template <class T> __device__ __forceinline__ T warp_sum(T value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const T below = __shfl_up_sync(~0u, value, distance);
    if (threadIdx.x % 32 >= distance) value += below;
  }
  return value;
}

// Returns the sum of the values of the threads before this one. A barrier must separate two calls.
template <class T> __device__ __forceinline__ T sum_before(T value, T* warp_totals) {
  T sum = warp_sum(value);
  if (threadIdx.x % 32 == 31) warp_totals[threadIdx.x / 32] = sum;
  __syncthreads();
  for (unsigned w = 0; w < threadIdx.x / 32; w++) sum += warp_totals[w];
  return sum - value;
}

extern "C" __global__ void __launch_bounds__(THREADS) count(const Pass p) {
  __shared__ unsigned tallies[WARPS][DIGITS];
  const Segment s = own_segment(p);
  for (unsigned w = 0; w < WARPS; w++) tallies[w][threadIdx.x] = 0;
  __syncthreads();
  for (Count first = s.first + threadIdx.x; first < s.end; first += TILE) {
    Element elements[ITEMS];
#pragma unroll
    for (unsigned i = 0; i < ITEMS; i++) elements[i] = p.keys[min(first + i * THREADS, s.end - 1)];
#pragma unroll
    for (unsigned i = 0; i < ITEMS; i++) {
      if (first + i * THREADS < s.end) atomicAdd(&tallies[threadIdx.x / 32][digit_of(p, elements[i])], 1u);
    }
  }
  __syncthreads();
  Count total = 0;
  for (unsigned w = 0; w < WARPS; w++) total += tallies[w][threadIdx.x];
  *s.tally = total;
}

// Each warp replaces the tallies of one digit of one row with the sums of those before them.
extern "C" __global__ void __launch_bounds__(THREADS) scan(const Pass p) {
  const Count line = Count(blockIdx.x) * WARPS + threadIdx.x / 32;
  Count* tallies = p.tallies + line * p.segments;
  Count total = 0;
  for (Count first = 0; first < p.segments; first += 32) {
    const Count i = first + threadIdx.x % 32, tally = i < p.segments ? tallies[i] : 0, sum = warp_sum(tally);
    if (i < p.segments) tallies[i] = total + sum - tally;
    total += __shfl_sync(~0u, sum, 31);
  }
  if (threadIdx.x % 32 == 0) p.totals[line] = total;
}

// Returns how many keys with this lane's digit the warp has had before this one, and counts them all.
__device__ __forceinline__ unsigned rank_in_warp(unsigned digit, unsigned* tallies) {
  const unsigned lane = threadIdx.x % 32;
  unsigned alike = ~0u;
#pragma unroll
  for (unsigned bit = 1; bit < DIGITS; bit <<= 1) {
    const unsigned set = __ballot_sync(~0u, digit & bit);
    alike &= digit & bit ? set : ~set;
  }
  const unsigned rank = tallies[digit] + __popc(alike & ((1u << lane) - 1));
  __syncwarp();
  if (alike >> lane == 1) tallies[digit] = rank + 1;
  __syncwarp();
  return rank;
}

struct Stage {
  union {
    Element keys[TILE];
    Payload payload[TILE];
  };
  unsigned tallies[WARPS][DIGITS];
  Count shifts[DIGITS];  // from a key's slot in the ordered tile to its place in the output
  Count long_totals[WARPS];
  unsigned warp_totals[WARPS];
};

// Turns the tallies into the first slot of each warp's keys of each digit. next is where the next key
// of this thread's digit goes in the output.
__device__ __forceinline__ void assign_slots(Stage& stage, Count& next) {
  unsigned total = 0;
  for (unsigned w = 0; w < WARPS; w++) total += stage.tallies[w][threadIdx.x];
  unsigned slot = sum_before(total, stage.warp_totals);
  stage.shifts[threadIdx.x] = next - slot;
  next += total;
  for (unsigned w = 0; w < WARPS; w++) {
    const unsigned tally = stage.tallies[w][threadIdx.x];
    stage.tallies[w][threadIdx.x] = slot;
    slot += tally;
  }
}

// Moves the size elements from first on. Those that the last tile lacks take the highest digit, and so its last slots.
__device__ __forceinline__ void move_tile(const Pass& p, Stage& stage, Count first, unsigned size, Count& next) {
  const unsigned warp = threadIdx.x / 32, own = warp * 32 * ITEMS + threadIdx.x % 32;
  Element elements[ITEMS];
  unsigned digits[ITEMS], slots[ITEMS];
#pragma unroll
  for (unsigned i = 0; i < ITEMS; i++) elements[i] = p.keys[first + min(own + 32 * i, size - 1)];
  for (unsigned w = 0; w < WARPS; w++) stage.tallies[w][threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < ITEMS; i++) {
    digits[i] = own + 32 * i < size ? digit_of(p, elements[i]) : DIGITS - 1;
    slots[i] = rank_in_warp(digits[i], stage.tallies[warp]);
  }
  __syncthreads();
  assign_slots(stage, next);
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < ITEMS; i++) {
    slots[i] += stage.tallies[warp][digits[i]];
    stage.keys[slots[i]] = elements[i];
  }
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < ITEMS; i++) {
    const unsigned slot = threadIdx.x + i * THREADS;
    const Element e = stage.keys[slot];
    digits[i] = digit_of(p, e);
    if (slot < size) p.keys_out[stage.shifts[digits[i]] + slot] = e;
  }
  if (!p.payload) return;
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < ITEMS; i++) stage.payload[slots[i]] = p.payload[first + min(own + 32 * i, size - 1)];
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < ITEMS; i++) {
    const unsigned slot = threadIdx.x + i * THREADS;
    if (slot < size) p.payload_out[stage.shifts[digits[i]] + slot] = stage.payload[slot];
  }
}

extern "C" __global__ void __launch_bounds__(THREADS) scatter(const Pass p) {
  __shared__ Stage stage;
  const Segment s = own_segment(p);
  Count next = s.row * p.length + sum_before(p.totals[s.row * DIGITS + threadIdx.x], stage.long_totals) + *s.tally;
  for (Count first = s.first; first < s.end; first += TILE) move_tile(p, stage, first, min(s.end - first, Count(TILE)), next);
}
