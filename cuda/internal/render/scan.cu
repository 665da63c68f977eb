// Scan. Each line is cut into chunks, and a team of one thread or one warp serves each. totals finds
// what each chunk adds, starts turns that into what each begins from, and scan goes through them again.
// Lines of one chunk need only scan. The macros and THREADS come from scan.go.

typedef unsigned long long Count;

#if SCALED
// A product keeps its own exponent: that of one chunk may overflow where the running product does not.
struct Total {
  Wide fraction;
  long long exponent;
};

XR_INLINE double largest(double x) { return fabs(x); }
XR_INLINE double largest(xr_complex128 z) { return fmax(fabs(z.re), fabs(z.im)); }
XR_INLINE double scaled(double x, int by) { return scalbn(x, by); }
XR_INLINE xr_complex128 scaled(xr_complex128 z, int by) { return {scalbn(z.re, by), scalbn(z.im, by)}; }

XR_INLINE Total lift(Wide value, long long exponent = 0) {
  const double size = largest(value);
  int shift = 0;
  if (size <= 0x1.fffffffffffffp1023) frexp(size, &shift);
  return {scaled(value, -shift), exponent + shift};
}

__device__ __noinline__ Total combine(Total a, Total b) { return lift(COMBINE(a.fraction, b.fraction), a.exponent + b.exponent); }
XR_INLINE Wide settle(Total t) { return scaled(t.fraction, t.exponent < -4096 ? -4096 : t.exponent > 4096 ? 4096 : int(t.exponent)); }
#else
typedef Wide Total;
XR_INLINE Total lift(Wide value) { return value; }
XR_INLINE Total combine(Total a, Total b) { return COMBINE(a, b); }
XR_INLINE Wide settle(Total t) { return t; }
#endif

static_assert(sizeof(Total) <= TOTAL_BYTES, "scan.go gives the starts too little room");

XR_INLINE Total neutral() { return lift(NEUTRAL); }

struct Table {
  const Stored* in;
  Stored* out;
  Wide* carry;    // may be null
  Total* starts;  // [line][chunk]
  Count lines, length, inner, chunks, chunk_length;
};

constexpr int AHEAD = 4;  // elements that a thread loads before it uses one

XR_INLINE Total from_lane(Total value, unsigned lane) {
  unsigned words[sizeof(Total) / 4];
  memcpy(words, &value, sizeof value);
#pragma unroll
  for (unsigned& word : words) word = __shfl_sync(~0u, word, lane);
  memcpy(&value, words, sizeof value);
  return value;
}

// Gives each member its value combined with those of the members before it. The whole team calls it.
template <unsigned TEAM> XR_INLINE Total team_scan(Total value) {
  const unsigned member = threadIdx.x % TEAM;
#pragma unroll
  for (unsigned distance = 1; distance < TEAM; distance *= 2) {
    const Total before = from_lane(value, (member - distance) % TEAM);
    if (member >= distance) value = combine(before, value);
  }
  return value;
}

// Stores the running totals of n values, and returns the last.
template <unsigned TEAM, class Load, class Store> XR_INLINE Total run(Total total, Count n, Load load, Store store) {
  const unsigned member = threadIdx.x % TEAM;
  for (Count first = 0; first < n; first += TEAM * AHEAD) {
    Total values[AHEAD];
#pragma unroll
    for (int k = 0; k < AHEAD; k++) {
      const Count i = first + k * TEAM + member;
      values[k] = i < n ? load(i) : neutral();
    }
#pragma unroll
    for (int k = 0; k < AHEAD; k++) {
      const Count row = first + k * TEAM;
      if (row >= n) break;
      total = combine(total, team_scan<TEAM>(values[k]));
      if (row + member < n) store(row + member, total);
      if (TEAM > 1) total = from_lane(total, n - row < TEAM ? unsigned(n - row - 1) : TEAM - 1);
    }
  }
  return total;
}

struct Chunk {
  Count line, number;
  Count first, n;  // where its first element lies, and how many it has
  bool real;
};

template <unsigned TEAM> XR_INLINE Chunk own_chunk(const Table& t) {
  const Count team = (Count(blockIdx.x) * THREADS + threadIdx.x) / TEAM;
  const Count column = team % t.inner, number = team / t.inner % t.chunks, outer = team / t.inner / t.chunks;
  const Count along = number * t.chunk_length, left = t.length - along;
  return {outer * t.inner + column, number, (outer * t.length + along) * t.inner + column,
          left < t.chunk_length ? left : t.chunk_length, team < t.lines * t.chunks};
}

XR_INLINE Total element(const Table& t, const Chunk& c, Count i) {
  const Stored stored = t.in[c.first + i * t.inner];
  return lift(WIDEN(stored));
}

XR_INLINE Total carried(const Table& t, Count line) { return t.carry ? lift(t.carry[line]) : neutral(); }

// A chunk's total goes into the next one's start. No chunk needs that of the last, whose team fills the first start.
template <unsigned TEAM> XR_INLINE void total_chunk(const Table& t) {
  const Chunk c = own_chunk<TEAM>(t);
  const unsigned member = threadIdx.x % TEAM;
  if (!c.real) return;
  if (c.number + 1 == t.chunks) {
    if (member == 0) t.starts[c.line * t.chunks] = carried(t, c.line);
    return;
  }
  Total total = neutral();
#pragma unroll 8
  for (Count i = member; i < c.n; i += TEAM) total = combine(total, element(t, c, i));
  total = team_scan<TEAM>(total);
  if (member == TEAM - 1) t.starts[c.line * t.chunks + c.number + 1] = total;
}

template <unsigned TEAM> XR_INLINE void scan_chunk(const Table& t) {
  const Chunk c = own_chunk<TEAM>(t);
  if (!c.real) return;
  const Total start = t.chunks == 1 ? carried(t, c.line) : t.starts[c.line * t.chunks + c.number];
  const Total last = run<TEAM>(
      start, c.n, [&](Count i) { return element(t, c, i); },
      [&](Count i, Total total) {
        const Wide value = settle(total);
        t.out[c.first + i * t.inner] = NARROW(value);
      });
  if (t.carry && c.number + 1 == t.chunks && threadIdx.x % TEAM == 0) t.carry[c.line] = settle(last);
}

extern "C" __global__ void __launch_bounds__(THREADS) totals_1(const Table t) { total_chunk<1>(t); }
extern "C" __global__ void __launch_bounds__(THREADS) totals_32(const Table t) { total_chunk<32>(t); }
extern "C" __global__ void __launch_bounds__(THREADS) scan_1(const Table t) { scan_chunk<1>(t); }
extern "C" __global__ void __launch_bounds__(THREADS) scan_32(const Table t) { scan_chunk<32>(t); }

// A warp serves each line.
extern "C" __global__ void __launch_bounds__(THREADS) starts(const Table t) {
  const Count line = (Count(blockIdx.x) * THREADS + threadIdx.x) / 32;
  if (line >= t.lines) return;
  Total* own = t.starts + line * t.chunks;
  run<32>(neutral(), t.chunks, [&](Count i) { return own[i]; }, [&](Count i, Total total) { own[i] = total; });
}
