// Matrix products with one long side and two short ones, which only memory limits. The lines along the long side pass
// through shared memory, so that neighbouring threads load and store neighbouring elements.
// Value, THREADS, LINES (of a tile), and the lengths LEFT and RIGHT of the lines come from skinny.go.

typedef unsigned long long Count;

struct Table {
  const Value *a, *b;
  Value *c, *partials;
  Count a_lead, b_lead, b_step, c_lead;
  Count length, blocks, add;
};

// The part of a tile that a thread carries from global to shared memory. Lines beyond the last are zero.
template <int WIDTH>
struct Cargo {
  static constexpr int VALUES = (LINES * WIDTH + THREADS - 1) / THREADS;
  Value values[VALUES];

  __device__ __forceinline__ Cargo(const Value* from, Count lead, unsigned lines) {
#pragma unroll
    for (int i = 0; i < VALUES; i++) {
      const unsigned at = i * THREADS + threadIdx.x, line = at / WIDTH;
      values[i] = line < lines ? from[line * lead + at % WIDTH] : 0;
    }
  }

  __device__ __forceinline__ void put(Value* tile, unsigned pitch) const {
#pragma unroll
    for (int i = 0; i < VALUES; i++) {
      const unsigned at = i * THREADS + threadIdx.x;
      if (LINES * WIDTH % THREADS == 0 || at < LINES * WIDTH) tile[at / WIDTH * pitch + at % WIDTH] = values[i];
    }
  }
};

__device__ __forceinline__ unsigned lines_from(const Table& t, Count first) { return min(t.length - first, Count(LINES)); }

#if TALL

// C[length][RIGHT] = A[length][LEFT] · B[LEFT][RIGHT], with a thread for each row.
extern "C" __global__ void __launch_bounds__(THREADS) tall(const Table t) {
  constexpr int A_PITCH = LEFT | 1, C_PITCH = RIGHT | 1;  // odd, so that a warp's rows lie in different banks
  __shared__ Value tile[LINES * (A_PITCH > C_PITCH ? A_PITCH : C_PITCH)];
  __shared__ __align__(16) Value b[LEFT * RIGHT];
  const Count first = Count(blockIdx.x) * LINES;
  const unsigned lines = lines_from(t, first);
  const Cargo<LEFT> rows(t.a + first * t.a_lead, t.a_lead, lines);
  for (unsigned i = threadIdx.x; i < LEFT * RIGHT; i += THREADS) b[i] = t.b[i / RIGHT * t.b_lead + i % RIGHT * t.b_step];
  rows.put(tile, A_PITCH);
  __syncthreads();

  Value sums[RIGHT] = {};
#pragma unroll
  for (int k = 0; k < LEFT; k++) {
    const Value a = tile[threadIdx.x * A_PITCH + k];
#pragma unroll
    for (int j = 0; j < RIGHT; j++) sums[j] = fma(a, b[k * RIGHT + j], sums[j]);
  }
  __syncthreads();
#pragma unroll
  for (int j = 0; j < RIGHT; j++) tile[threadIdx.x * C_PITCH + j] = sums[j];
  __syncthreads();

  Value* c = t.c + first * t.c_lead;
#pragma unroll
  for (int i = 0; i < RIGHT; i++) {
    const unsigned at = i * THREADS + threadIdx.x, line = at / RIGHT, j = at % RIGHT;
    if (line >= lines) break;
    Value& out = c[line * t.c_lead + j];
    out = t.add ? out + tile[line * C_PITCH + j] : tile[line * C_PITCH + j];
  }
}

#else

constexpr int SIDE = 4;  // of the patch of C that a thread sums
constexpr int DOWN = (LEFT + SIDE - 1) / SIDE, ACROSS = (RIGHT + SIDE - 1) / SIDE, PATCHES = DOWN * ACROSS;
constexpr int TEAMS = THREADS / PATCHES;  // each has all the patches, and takes its share of the lines

struct __align__(16) Side {
  Value at[SIDE];
};

// One block's share of C[LEFT][RIGHT] = A[length][LEFT]ᵀ · B[length][RIGHT]. The table fixes the order of every sum.
extern "C" __global__ void __launch_bounds__(THREADS) deep(const Table t) {
  constexpr int TILES = LINES * (DOWN + ACROSS), SUMS = THREADS * SIDE;
  __shared__ Side memory[TILES > SUMS ? TILES : SUMS];
  Side *left = memory, *right = memory + LINES * DOWN;
  const unsigned team = threadIdx.x / PATCHES, patch = threadIdx.x % PATCHES;

  Side sums[SIDE] = {};
  for (Count first = Count(blockIdx.x) * LINES; first < t.length; first += t.blocks * LINES) {
    const Cargo<LEFT> a(t.a + first * t.a_lead, t.a_lead, lines_from(t, first));
    const Cargo<RIGHT> b(t.b + first * t.b_lead, t.b_lead, lines_from(t, first));
    a.put(left->at, DOWN * SIDE);
    b.put(right->at, ACROSS * SIDE);
    __syncthreads();
    // What lies beyond the end of a line reaches only sums that lie outside C.
#pragma unroll 4
    for (unsigned line = team; line < LINES && team < TEAMS; line += TEAMS) {
      const Side x = left[line * DOWN + patch / ACROSS], y = right[line * ACROSS + patch % ACROSS];
#pragma unroll
      for (int i = 0; i < SIDE * SIDE; i++) sums[i / SIDE].at[i % SIDE] = fma(x.at[i / SIDE], y.at[i % SIDE], sums[i / SIDE].at[i % SIDE]);
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < SIDE; i++) memory[threadIdx.x * SIDE + i] = sums[i];
  __syncthreads();
  for (unsigned element = threadIdx.x; element < LEFT * RIGHT; element += THREADS) {
    const unsigned i = element / RIGHT, j = element % RIGHT, own = i / SIDE * ACROSS + j / SIDE;
    Value sum = 0;
    for (int other = 0; other < TEAMS; other++) sum += memory[(other * PATCHES + own) * SIDE + i % SIDE].at[j % SIDE];
    t.partials[element * t.blocks + blockIdx.x] = sum;
  }
}

// Adds up the blocks' shares, with a warp for each element of C.
extern "C" __global__ void __launch_bounds__(THREADS) gather_shares(const Table t) {
  const unsigned element = (blockIdx.x * THREADS + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (element >= LEFT * RIGHT) return;
  double sum = 0;
#pragma unroll 8
  for (unsigned block = lane; block < t.blocks; block += 32) sum += t.partials[element * t.blocks + block];
  sum = warp_sum(sum);
  Value& out = t.c[element / RIGHT * t.c_lead + element % RIGHT];
  if (lane == 0) out = t.add ? out + sum : sum;
}

#endif
