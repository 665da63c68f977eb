// Sort for long rows: a radix sort with one pass for each byte of the keys, the lowest first. count finds
// how many keys of each row have each digit, for all passes at once. In a pass, each block of move takes a
// tile, orders it in shared memory so that neighbouring threads write neighbouring elements, and learns
// where each digit's keys go by looking back at what the tiles before it have published.
// Tiles are taken by ticket, so a block waits only for blocks that are running.
// order.cu comes before this. Payload, CARRIES, Place, WINDOW and ITEMS, the elements of a tile for each
// thread, come from sort.go.

constexpr unsigned DIGITS = 256, WARPS = THREADS / 32, TILE = THREADS * ITEMS;
constexpr unsigned PASSES = SIZE > 1 ? SIZE : 2;
constexpr unsigned BLOCKS = CARRIES ? 3 : 4;  // that share a multiprocessor's registers
static_assert(DIGITS == THREADS, "each thread keeps the books of one digit");

struct Pass {
  Order order;
  const Element* given;
  Element *keys, *spare_keys;
  Payload *payload, *spare_payload;
  Place* tickets;    // [byte]; the books begin here
  unsigned* varied;  // a bit for each byte in which the keys of some row differ
  Place* totals;     // [row][byte][digit]
  Place* notices;    // [row][tile][digit]; WINDOW tiles' worth before them can be read
  Count book_words, length, tiles, segments, segment_length, byte;
};

extern "C" __global__ void __launch_bounds__(THREADS) clear(const Pass p) {
  for (Count i = Count(blockIdx.x) * THREADS + threadIdx.x; i < p.book_words; i += Count(gridDim.x) * THREADS) p.tickets[i] = 0;
}

// Each block counts a segment of a row.
extern "C" __global__ void __launch_bounds__(THREADS) count(const Pass p) {
  constexpr unsigned LOADS = SIZE <= 4 ? 16 : 64 / SIZE;
  __shared__ unsigned tallies[PASSES][DIGITS];
  const Count row = blockIdx.x / unsigned(p.segments), first = blockIdx.x % unsigned(p.segments) * p.segment_length;
  const Element* keys = p.given + row * p.length + first;
  const unsigned size = min(p.segment_length, p.length - first);
  const auto note = [&](Element e) {
    const Element key = key_of(p.order, e);
#pragma unroll
    for (unsigned byte = 0; byte < PASSES; byte++) atomicAdd(&tallies[byte][byte_of(key, byte)], 1u);
  };
  for (unsigned byte = 0; byte < PASSES; byte++) tallies[byte][threadIdx.x] = 0;
  __syncthreads();
  unsigned at = threadIdx.x;
  for (; at + (LOADS - 1) * THREADS < size; at += LOADS * THREADS) {
    Element elements[LOADS];
#pragma unroll
    for (unsigned i = 0; i < LOADS; i++) elements[i] = (keys + at)[i * THREADS];
#pragma unroll
    for (unsigned i = 0; i < LOADS; i++) note(elements[i]);
  }
  for (; at < size; at += THREADS) note(keys[at]);
  __syncthreads();
  const Element first_key = key_of(p.order, p.given[row * p.length]);
  unsigned varied = 0;
  for (unsigned byte = 0; byte < PASSES; byte++) {
    const Place tally = tallies[byte][threadIdx.x];
    if (tally > 0) atomicAdd(&p.totals[(row * PASSES + byte) * DIGITS + threadIdx.x], tally);
    if (__syncthreads_or(tally > 0 && threadIdx.x != byte_of(first_key, byte))) varied |= 1 << byte;
  }
  if (threadIdx.x == 0) atomicOr(p.varied, varied);
}

// Returns the sum of the values of the threads before this one. A barrier must separate two calls.
template <class T> __device__ __forceinline__ T sum_before(T value, T* warp_totals) {
  T sum = warp_running_sum(value);
  if (threadIdx.x % 32 == 31) warp_totals[threadIdx.x / 32] = sum;
  __syncthreads();
#pragma unroll
  for (unsigned w = 0; w < WARPS - 1; w++) sum += w < threadIdx.x / 32 ? warp_totals[w] : 0;
  return sum - value;
}

// Returns a bit for each pass that is left out, since it would change no order. The elements go to the spare
// buffers and back in turn, so these are an even number. The first pass, which reads the given keys, is not one.
__device__ __forceinline__ unsigned idle_passes(unsigned varied) {
  const unsigned idle = ~varied & (1u << PASSES) - 2;
  return __popc(idle) % 2 ? idle & idle - 1 : idle;
}

struct Tile {
  unsigned turn;  // how many passes have moved the elements
  unsigned row, number, size;
  Count row_start, start;  // among the elements of all rows
  Place* notice;           // of this thread's digit
};

// A notice is one word: a number, above two bits that say what it is. Each turn leaves every notice at END,
// and the tags rotate so that the next reads that as STALE.
enum Meaning {
  STALE,
  TALLY,  // how many keys of the tile have the digit
  END,    // where in the row those keys end
};

__device__ __forceinline__ unsigned tag_of(const Tile& tile, Meaning m) { return (2 * tile.turn + m) % 4; }

__device__ __forceinline__ Place peek(const volatile Place* notice) { return *notice; }

__device__ __forceinline__ void publish(const Tile& tile, Meaning m, Place number) {
  *(volatile Place*)tile.notice = number << 2 | tag_of(tile, m);
}

// Returns where the tile's keys with this thread's digit begin. The first tile of a row never publishes a TALLY,
// and so ends the search. Several tiles finish while one load returns, so a window of them is read at once.
__device__ __forceinline__ Place look_back(const Tile& tile) {
  constexpr unsigned PATIENCE = 1 << 26;  // polls, which take many seconds: a fault must not hang the GPU
  Place sum = 0;
  for (const Place* notice = tile.notice - DIGITS;; notice -= WINDOW * DIGITS) {
    Place seen[WINDOW];
#pragma unroll
    for (unsigned i = 0; i < WINDOW; i++) seen[i] = peek(notice - i * DIGITS);
#pragma unroll
    for (unsigned i = 0; i < WINDOW; i++) {
#pragma unroll 1
      for (unsigned polls = 0; seen[i] % 4 == tag_of(tile, STALE); polls++) {
        if (polls == PATIENCE) __trap();
        seen[i] = peek(notice - i * DIGITS);
      }
      sum += seen[i] >> 2;
      if (seen[i] % 4 == tag_of(tile, END)) return sum;
    }
  }
}

// Returns the lanes whose digits agree with this one's in a bit. From C, the compiler tests the bit twice.
// The integer unit is the busiest, so the multiplier inverts the vote: ~x is -1 * x - 1.
__device__ __forceinline__ unsigned lanes_agreeing(unsigned digit, unsigned bit) {
  const unsigned minus_one = -gridDim.y;  // which the compiler cannot know
  unsigned lanes;
  asm volatile(
      "{ .reg .b32 bit; .reg .pred set; and.b32 bit, %1, %2; setp.ne.u32 set, bit, 0;"
      "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set mad.lo.u32 %0, %0, %3, %3; }"
      : "=r"(lanes) : "r"(digit), "r"(bit), "r"(minus_one));
  return lanes;
}

// Returns the lanes that have this one's digit.
__device__ __forceinline__ unsigned lanes_alike(unsigned digit) {
  unsigned alike = ~0u;
#pragma unroll
  for (unsigned bit = 1; bit < DIGITS; bit <<= 2) {
    const unsigned low = lanes_agreeing(digit, bit), high = lanes_agreeing(digit, 2 * bit);
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(alike) : "r"(low), "r"(high));  // the and of all three
  }
  return alike;
}

// Gives each lane the next slot for its digit, lower lanes first.
__device__ __forceinline__ unsigned take_slot(unsigned digit, unsigned* next_slots) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned alike = lanes_alike(digit);
  const unsigned slot = next_slots[digit] + __popc(alike & ((1u << lane) - 1));
  __syncwarp();
  if ((alike & ~1u << lane) == 0) {
    next_slots[digit] = slot + 1;
  }
  __syncwarp();
  return slot;
}

// The digit of each of a thread's elements, four to a register.
struct Digits {
  unsigned words[(ITEMS + 3) / 4] = {};

  __device__ __forceinline__ unsigned operator[](unsigned i) const { return __byte_perm(words[i / 4], 0, 0x4440 + i % 4); }

  __device__ __forceinline__ void set(unsigned i, unsigned digit) {
    words[i / 4] = __byte_perm(words[i / 4], digit, 0x3210 + ((4 - i % 4) << i % 4 * 4));
    asm("" : "+r"(words[i / 4]));  // or the compiler keeps each in a register of its own
  }
};

struct Stage {
  union {
    Element keys[TILE];
    Payload payload[CARRIES ? TILE : 1];
  };
  unsigned tallies[WARPS][DIGITS];  // of each warp's keys; then the next slot for them
  Place shifts[DIGITS];             // from a key's slot in the ordered tile to its place in the row
  Place row_totals[WARPS];
  unsigned tile_totals[WARPS], ticket;
};

__device__ __forceinline__ Tile tile_of(const Pass& p, unsigned ticket, unsigned turn) {
  const unsigned row = ticket / unsigned(p.tiles), number = ticket % unsigned(p.tiles);
  const Count first = Count(number) * TILE;
  return {turn, row, number, unsigned(min(p.length - first, Count(TILE))), row * p.length, row * p.length + first,
          p.notices + Count(ticket) * DIGITS + threadIdx.x};
}

// A warp reads a span of its tile. This thread's elements are every 32nd from here on.
__device__ __forceinline__ unsigned own_first() { return threadIdx.x / 32 * 32 * ITEMS + threadIdx.x % 32; }

// Visits each i for which the tile has an element at first + i * STEP. A whole tile takes no test.
template <unsigned STEP, class Visit> __device__ __forceinline__ void for_items(const Tile& tile, unsigned first, Visit visit) {
  if (tile.size == TILE) {
#pragma unroll
    for (unsigned i = 0; i < ITEMS; i++) visit(i);
    return;
  }
#pragma unroll
  for (unsigned i = 0; i < ITEMS; i++) {
    if (first + i * STEP < tile.size) visit(i);
  }
}

__device__ __forceinline__ unsigned digit_of(const Pass& p, Element e) { return byte_of(key_of(p.order, e), p.byte); }

// Keeps the compiler from working an address out again at each use.
template <class T> __device__ __forceinline__ T* settled(T* address) {
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
  return address;
}

// The elements that a row's last tile lacks take the highest digit, and so its last slots.
__device__ __forceinline__ void load_keys(const Pass& p, const Tile& tile, Element (&elements)[ITEMS], Digits& digits) {
  const Element* keys = settled((tile.turn == 0 ? p.given : tile.turn % 2 ? p.spare_keys : p.keys) + tile.start + own_first());
  for_items<32>(tile, own_first(), [&](unsigned i) { elements[i] = keys[32 * i]; });
#pragma unroll
  for (unsigned i = 0; i < ITEMS; i++) digits.set(i, digit_of(p, elements[i]));
  if (tile.size == TILE) return;
#pragma unroll
  for (unsigned i = 0; i < ITEMS; i++) {
    if (own_first() + 32 * i >= tile.size) digits.set(i, DIGITS - 1);
  }
}

// What a thread knows of its digit in a tile.
struct Account {
  unsigned tally, first_slot;
  Place place;  // where the keys go in the row, if the tile is its first
};

// Publishes what the tile's tallies tell, and turns them into the first slot of each warp's keys of each digit.
__device__ __forceinline__ Account assign_slots(const Pass& p, const Tile& tile, Stage& stage) {
  Account a = {};
  for (unsigned w = 0; w < WARPS; w++) a.tally += stage.tallies[w][threadIdx.x];
  if (tile.number == 0) a.place = sum_before(p.totals[(Count(tile.row) * PASSES + p.byte) * DIGITS + threadIdx.x], stage.row_totals);
  publish(tile, tile.number == 0 ? END : TALLY, a.place + a.tally);
  a.first_slot = sum_before(a.tally, stage.tile_totals);
  for (unsigned w = 0, slot = a.first_slot; w < WARPS; w++) {
    const unsigned tally = stage.tallies[w][threadIdx.x];
    stage.tallies[w][threadIdx.x] = slot;
    slot += tally;
  }
  return a;
}

// Orders the tile's keys in the stage, and says in which slots this thread's lie.
__device__ __forceinline__ void stage_keys(const Pass& p, const Tile& tile, Stage& stage, unsigned (&slots)[ITEMS]) {
  unsigned* const tallies = stage.tallies[threadIdx.x / 32];
  const bool busy = __any_sync(~0u, own_first() < tile.size);  // a vote, so that the compiler sees the warp stay together
  Element elements[ITEMS] = {};
  Digits digits;
  if (busy) {
    load_keys(p, tile, elements, digits);
#pragma unroll
    for (unsigned i = 0; i < ITEMS; i++) atomicAdd(&tallies[digits[i]], 1u);
  }
  __syncthreads();
  Account a = assign_slots(p, tile, stage);
  __syncthreads();
  if (busy) {
#pragma unroll
    for (unsigned i = 0; i < ITEMS; i++) {
      slots[i] = take_slot(digits[i], tallies);
      stage.keys[slots[i]] = elements[i];
    }
  }
  if (tile.number > 0) {
    a.place = look_back(tile);
    publish(tile, END, a.place + a.tally);
  }
  stage.shifts[threadIdx.x] = a.place - a.first_slot;
  __syncthreads();
}

// Moves the payload as the keys went: through slots, to those whose keys had the digits.
__device__ __forceinline__ void carry(const Pass& p, const Tile& tile, Stage& stage, const unsigned (&slots)[ITEMS], const Digits& digits) {
  const Payload* from = settled((tile.turn % 2 ? p.spare_payload : p.payload) + tile.start + own_first());
  Payload* to = settled((tile.turn % 2 ? p.payload : p.spare_payload) + tile.row_start);
  __syncthreads();
  for_items<32>(tile, own_first(), [&](unsigned i) { stage.payload[slots[i]] = from[32 * i]; });
  __syncthreads();
  for_items<THREADS>(tile, threadIdx.x, [&](unsigned i) {
    const unsigned slot = threadIdx.x + i * THREADS;
    to[stage.shifts[digits[i]] + slot] = stage.payload[slot];
  });
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS) move(const Pass p) {
  __shared__ Stage stage;
  const unsigned varied = *p.varied;
  if (threadIdx.x == 0) stage.ticket = atomicAdd(&p.tickets[p.byte], Place(1));
  for (unsigned w = 0; w < WARPS; w++) stage.tallies[w][threadIdx.x] = 0;
  __syncthreads();
  const unsigned idle = idle_passes(varied);
  if (idle >> p.byte & 1) return;
  const Tile tile = tile_of(p, stage.ticket, __popc(~idle & (1u << p.byte) - 1));
  unsigned slots[ITEMS];
  stage_keys(p, tile, stage, slots);

  Element* to = settled((tile.turn % 2 ? p.keys : p.spare_keys) + tile.row_start);
  Digits digits;
  for_items<THREADS>(tile, threadIdx.x, [&](unsigned i) {
    const unsigned slot = threadIdx.x + i * THREADS;
    const Element e = stage.keys[slot];
    const unsigned digit = digit_of(p, e);
    to[stage.shifts[digit] + slot] = e;
    if (CARRIES) digits.set(i, digit);
  });
  if (CARRIES) carry(p, tile, stage, slots, digits);
}
