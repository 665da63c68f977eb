// The table of a Store or a Scatter: boxes, whose blocks follow each other in the grid.

struct Box {
  unsigned long long blocks;
  Operands operands;
  Walk walk;
};

struct alignas(16) Table {
  Scalars scalars;
  Box boxes[BOXES];
};
static_assert(sizeof(Table) == TABLE_BYTES, "table.go lays the table out differently");

// Returns the box that a block works on, and makes block its number within that box.
XR_INLINE const Box& box_of(const Table& table, unsigned& block) {
  unsigned b = 0;
  if constexpr (BOXES > 1) {
    while (block >= unsigned(table.boxes[b].blocks)) block -= unsigned(table.boxes[b++].blocks);
  }
  return table.boxes[b];
}

