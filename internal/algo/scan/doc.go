// Package scan computes running sums and products along an axis.
//
// Each block is scanned on its own device, from a carry: the wide total of all that comes before it.
// Only carries move, from each block to the next along the axis. Blocks that interleave along the axis
// are first dealt into runs. Of blocks that overlap in part, one computes each element, so that all get the same bits.
package scan
