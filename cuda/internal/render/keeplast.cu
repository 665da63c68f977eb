// KeepLast, by a hash table with linear probing. A slot is zero, or one more than the highest place
// of its key so far; the key itself is read from that place. claim fills the table, and strike
// replaces the keys that lost. Key, Slot and THREADS come from keeplast.go.

typedef unsigned long long Count;

struct Table {
  Key* keys;
  Slot* slots;
  Count n, slot_count;
};

__device__ __forceinline__ Count first_slot(const Table& t, Key key) {
  Count h = Count(key) * 0x9e3779b97f4a7c15;
  return __umul64hi((h ^ h >> 32) * 0xd6e8feb86659fd93, t.slot_count);
}

__device__ __forceinline__ Count next_slot(const Table& t, Count s) { return s + 1 == t.slot_count ? 0 : s + 1; }

extern "C" __global__ void __launch_bounds__(THREADS) claim(const Table t) {
  const Count thread = Count(blockIdx.x) * THREADS + threadIdx.x;
  if (thread >= t.n) return;
  // Later places go first, so that most repeats of a key find its slot taken, and need no atomic.
  const Slot mine = t.n - thread;
  const Key key = t.keys[mine - 1];
  for (Count s = first_slot(t, key);; s = next_slot(t, s)) {
    Slot holder = __ldcg(&t.slots[s]);
    if (holder == 0) holder = atomicCAS(&t.slots[s], Slot(0), mine);
    if (holder == 0) return;
    if (t.keys[holder - 1] != key) continue;
    if (holder < mine) atomicMax(&t.slots[s], mine);
    return;
  }
}

// A thread reads only its own key and those of winners, which nothing changes.
extern "C" __global__ void __launch_bounds__(THREADS) strike(const Table t) {
  const Count place = Count(blockIdx.x) * THREADS + threadIdx.x;
  if (place >= t.n) return;
  const Key key = t.keys[place];
  for (Count s = first_slot(t, key);; s = next_slot(t, s)) {
    const Count winner = t.slots[s] - 1;
    if (winner == place) return;
    if (t.keys[winner] != key) continue;
    t.keys[place] = -1;
    return;
  }
}
