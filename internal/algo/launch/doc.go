// Package launch runs users' kernels over distributed arrays.
//
// A launch is planned from proofs about its indices (schedule.go). Each device gets a run of teams, cut where the blocks of
// one of the arrays end, and sees each array through a window: the elements that those teams can touch, in one buffer. Where the
// device's own block holds them, the window is the block itself; otherwise it is put together in scratch. So that no large
// block is copied for the sake of its halos, a device's teams are split into an interior and two edges.
//
// Where blocks are no runs, as columns, tiles and cyclic blocks are not, the teams are dealt in lattices instead, if that moves less (deal.go).
// An element's number is split into digits in which each device holds a few boxes (folding.go). A lattice of elements is cut into such
// boxes (cut.go), which tells both whose teams touch a block and what a device's teams touch. A window is then the box around those,
// packed into a buffer, and the kernel is rewritten to find its team and its elements (gokernel.Launch.Packed).
// Which teams a device gets is only a guess; what they touch is always proven of those very teams.
//
// A launch that is proven not to fault, and to end soon, writes in place and waits for nothing. Any other writes only to
// windows in scratch, which go to the arrays once every device's verdict is good. So a failed launch changes nothing.
// Its step queues the threads before it leases what their delivery needs. If a device is then full, they run again, on fresh windows.
//
// Map is a node in a pending expression if it has those proofs, and otherwise a launch over each block of its result.
package launch
