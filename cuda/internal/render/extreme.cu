// Extreme, with a thread for each line. Value, GREATEST and THREADS come from extreme.go.

typedef unsigned long long Count;

struct Table {
  const Value* in;
  long long* out;
  Count lines, length, inner;
};

extern "C" __global__ void __launch_bounds__(THREADS) extreme(const Table t) {
  const Count line = Count(blockIdx.x) * THREADS + threadIdx.x;
  if (line >= t.lines) return;
  const Value* values = t.in + line / t.inner * t.length * t.inner + line % t.inner;
  Value best = values[0];
  Count first = 0;
#pragma unroll 4
  for (Count i = 1; i < t.length; i++) {
    const Value value = values[i * t.inner];
    if (best == best && (value != value || (GREATEST ? value > best : value < best))) {
      best = value;
      first = i;
    }
  }
  t.out[line] = first;
}
