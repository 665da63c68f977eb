// Accumulate. The rows of values are dealt to lanes, with a thread for each column of each lane, which
// adds into one of several copies of the sums. fold then adds the copies up. Where each lane has its
// own copy, every order of addition is fixed. Value, Sum and THREADS come from accumulate.go.

typedef unsigned long long Count;

__device__ __forceinline__ Count own_thread() { return Count(blockIdx.x) * THREADS + threadIdx.x; }

struct Table {
  const long long* keys;
  const Value* values;  // null for ones
  Sum* sums;            // [copy][outer][row][inner]
  Count n, rows, outer, inner, lanes, copies;
};

extern "C" __global__ void __launch_bounds__(THREADS) clear(const Table t) {
  if (own_thread() < t.copies * t.outer * t.rows * t.inner) t.sums[own_thread()] = Sum(-0.0);
}

extern "C" __global__ void __launch_bounds__(THREADS) add(const Table t) {
  constexpr int AHEAD = 4;  // rows that a thread loads before it uses one
  const Count thread = own_thread(), column = thread % t.inner, lane = thread / t.inner % t.lanes, outer = thread / t.inner / t.lanes;
  if (outer >= t.outer) return;
  Sum* sums = t.sums + (lane % t.copies * t.outer + outer) * t.rows * t.inner + column;
  for (Count first = lane; first < t.n; first += AHEAD * t.lanes) {
    long long keys[AHEAD];
    Value values[AHEAD];
#pragma unroll
    for (int k = 0; k < AHEAD; k++) {
      const Count i = first + k * t.lanes;
      keys[k] = i < t.n ? t.keys[i] : (long long)t.rows;
      values[k] = i < t.n && t.values ? t.values[(outer * t.n + i) * t.inner + column] : Value(1);
    }
#pragma unroll
    for (int k = 0; k < AHEAD; k++) {
      const Count row = Count(keys[k]) + (keys[k] < 0 ? t.rows : 0);
      if (row < t.rows) atomicAdd(sums + row * t.inner, Sum(values[k]));
    }
  }
}

struct Fold {
  Sum* to;
  const Sum* from;
  Count to_count, from_count;
};

extern "C" __global__ void __launch_bounds__(THREADS) fold(const Fold f) {
  const Count own = own_thread();
  if (own >= f.to_count) return;
  Sum total = f.to[own];
#pragma unroll 4
  for (Count i = own; i < f.from_count; i += f.to_count) total += f.from[i];
  f.to[own] = total;
}
