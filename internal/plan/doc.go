// Package plan decides who holds which elements, and what has to move. It touches no device.
//
// Everything here is an immutable value or a pure function. A [Range] is strided indices on one axis,
// a [Region] a range on each axis, and a [Set] disjoint regions; all three are closed under intersection
// and difference. A [View] maps one array's indices to another's. A [Layout] is a rule that gives any
// shape its [Placement], and [Cover] is the mover: it says from where a device takes what it needs.
//
// The cost of each function follows the number of regions, never the number of elements. Where thousands
// of regions meet thousands of others, a [Finder] spares comparing each with each.
package plan
