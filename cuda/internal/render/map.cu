// Store and Scatter: each thread handles one item of one box.

template <int N>
XR_INLINE void write(const Operands& operands, const Place& at, const Result (&results)[N]) {
  if constexpr (SCATTER) {
    static_assert(N == 1, "a scatter has no packs");
    if (operands.holds(0, results[0].index)) operands.element<Output>(0, at, 0, results[0].index) = results[0].value;
  } else {
    Pack<Output, N> pack;
#pragma unroll
    for (int lane = 0; lane < N; lane++) pack.lane[lane] = results[lane].value;
    operands.pack<Output, N>(0, at) = pack;
  }
}

XR_INLINE void body(const Table& table) {
  unsigned block = blockIdx.x;
  const Box& box = box_of(table, block);
  const Operands& operands = box.operands;
  const Walk& walk = box.walk;
  const Count number = Count(block) * THREADS + threadIdx.x;
  if (number >= walk.items) return;
  const Item item(walk, number, Place{});

  if (item.has(0)) {
    // The output may be an input too, so the compiler moves no load above a store: the stores come last.
    Result results[UNROLL][LANES];
    item.each_lane<Inputs<LANES>>(operands, [&](int pack, int lane, const Inputs<LANES>& inputs, const Place& at) {
      results[pack][lane] = inputs.evaluate(lane, table.scalars, operands, at);
    });
#pragma unroll
    for (int pack = 0; pack < UNROLL; pack++) {
      if (item.has(pack)) write(operands, item.at(pack), results[pack]);
    }
  }
  item.each_rest([&](const Place& at) {
    Inputs<1> input;
    input.load(operands, at);
    const Result result[1] = {input.evaluate(0, table.scalars, operands, at)};
    write(operands, at, result);
  });
}

extern "C" __global__ void __launch_bounds__(THREADS) RUN
