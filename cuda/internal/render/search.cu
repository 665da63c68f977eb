// Search: each thread bisects the sorted vector for one value. order.cu comes before this.

struct Table {
  Order order;
  const Element *sorted, *values;
  Count* counts;
  Count length, n;
};

extern "C" __global__ void __launch_bounds__(THREADS) search(const Table t) {
  const Count i = Count(blockIdx.x) * THREADS + threadIdx.x;
  if (i >= t.n) return;
  const Element wanted = key_of(t.order, t.values[i]);
  Count low = 0, high = t.length;
  while (low < high) {
    const Count middle = (low + high) / 2;
    if (before(key_of(t.order, t.sorted[middle]), wanted)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  t.counts[i] = low;
}
