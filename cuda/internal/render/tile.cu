// A Store whose inputs lie across its output. Each block computes a square tile in the inputs' order and
// turns it in shared memory, so that neighbouring threads both load and store neighbours.
//
// The walk numbers the tiles. Its unrolled axis, along which the inputs lie, has whole elements that are
// step apart; its fastest axis, along which the output lies, has rest elements that are lane apart.

constexpr int ROWS = THREADS / TILE, TURNS = TILE / ROWS;

struct Tile {
  Place corner;
  int down, across;  // its elements along the inputs' axis and along the output's

  XR_INLINE Tile(const Walk& walk, Count number) : corner{}, down(TILE), across(TILE) {
#pragma unroll(RANK <= 4 ? RANK : 1)
    for (int a = 0; a < (RANK <= 4 ? RANK : int(walk.rank)); a++) {
      const Axis& axis = walk.axes[a];
      Count i = number;
      number = quotient(number, axis);
      i -= number * axis.length;
      if (a == 0) across = clipped(walk.rest - i * TILE);
      if (a == walk.unrolled) down = clipped(walk.whole - i * TILE);
      corner = corner.moved(axis.stride, i);
    }
  }
  static XR_INLINE int clipped(Count left) { return left < TILE ? int(left) : TILE; }
};

XR_INLINE void body(const Table& table) {
  // One more column puts the elements of a column in different banks.
  __shared__ Output turned[TILE][TILE + 1];
  unsigned block = blockIdx.x;
  const Box& box = box_of(table, block);
  const Walk& walk = box.walk;
  const Tile tile(walk, block);
  const int x = threadIdx.x % TILE, y = threadIdx.x / TILE;

  // The tile's first row or column stands in for any that it lacks: that is faster than a branch round each load.
  const Place column = tile.corner.moved(walk.step, x < tile.down ? x : 0);
  Output values[TURNS];
#pragma unroll
  for (int turn = 0; turn < TURNS; turn++) {
    const int row = y + turn * ROWS;
    const Place at = column.moved(walk.lane, row < tile.across ? row : 0);
    Inputs<1> inputs;
    inputs.load(box.operands, at);
    values[turn] = inputs.evaluate(0, table.scalars, box.operands, at).value;
  }
#pragma unroll
  for (int turn = 0; turn < TURNS; turn++) turned[y + turn * ROWS][x] = values[turn];
  __syncthreads();

  if (x >= tile.across) return;
  const Place line = tile.corner.moved(walk.lane, x);
#pragma unroll
  for (int turn = 0; turn < TURNS; turn++) {
    const int row = y + turn * ROWS;
    if (row < tile.down) box.operands.pack<Output, 1>(0, line.moved(walk.step, row)).lane[0] = turned[x][row];
  }
}

extern "C" __global__ void __launch_bounds__(THREADS) RUN
