// Package coherence keeps the directory of one array: which elements are valid in which buffer.
//
// A [Directory] is pure bookkeeping. It plans transfers, and believes that they are carried out.
// Its invariants:
//   - Every element is valid somewhere, unless a failure has lost it, and all valid copies of an element are equal.
//   - Entry i is the home of block i. The later entries are copies, each of a part of one block.
//   - The copies on a device overlap neither each other nor a home on that device. Homes may overlap.
//   - A home may be Invalid, in part or whole. An entry in which nothing is valid may lack a buffer.
package coherence
