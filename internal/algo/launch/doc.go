// Package launch runs users' kernels over distributed arrays. [Run] is For and Teams, and [Map] is Map.
//
// A kernel indexes whole arrays, as flat slices, but each device holds only a part of them. So a launch proves which elements
// a team of threads can touch, gives each team to a device that holds them, brings the rest there, and takes the changes home.
// A thread of For counts as a team of one, and the league is all the teams.
//
// # Words
//
//   - A bundle is an array of the launch, or the common base of several that overlap where one is written (bundle.go).
//   - A workload is the teams that one device runs, and a schedule is all the workloads (schedule.go).
//   - A footprint is the elements of a bundle that some teams can read, write or add to (footprint.go).
//   - A window is a footprint as the kernel sees it, in one buffer. A frame is that buffer: the device's own block if that
//     holds the window, and otherwise scratch (frame.go).
//   - A verdict is a device's report of whether its threads have finished or faulted (verdict.go).
//
// # Planning
//
// Usually each device gets a run of teams, cut where the blocks of one of the arrays end (divide.go). So that no large
// block is copied for the sake of its halos, that run is split into an interior and two edges (interior.go).
//
// Columns, tiles and cyclic blocks are not runs of elements. For those, the teams are dealt in lattices, which are nested strided
// ranges, if that moves less (deal.go). An element's number is written as digits, chosen so that each device holds a few boxes of
// digits (folding.go). Cutting a lattice of elements into such boxes (cut.go) tells both which teams touch a block and what a
// device's teams touch. A window is then the box around those, packed into a buffer (packed.go), and the kernel is rewritten to
// find its team and its elements (gokernel.Launch.Packed).
//
// Which teams a device gets is only a guess; what they touch is always proven of those very teams. Schedules are cached (recall.go).
//
// # Running
//
// A launch that is proven not to fault, and to end soon, writes in place and waits for nothing. Any other writes only to
// windows in scratch, which go to the arrays once every device's verdict is good (commit.go). So a failed launch changes nothing.
// Its step queues the threads before it leases what their delivery needs. If a device is then full, they run again, on fresh windows.
//
// Map is a node in a pending expression if it has those proofs, and otherwise a launch over each block of its result.
package launch
