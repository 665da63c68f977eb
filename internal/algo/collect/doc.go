// Package collect plans and carries out the collectives.
//
// A [Call] says what is wanted. [Plan] turns it into a [Schedule], a pure value: buffers, and steps of moves
// between them. [Run] and [Whole] plan a call and carry it out, as one step of the engine, so all memory is leased
// before anything changes. Run takes one array for each rank, and Whole takes the blocks of one array:
//
//	results, err := collect.Run(op, collect.Call{Kind: collect.AllReduce, Op: kernel.Sum}, []collect.Rank{
//		{Device: 0, Source: a},
//		{Device: 1, Source: b, Into: b},
//	})
//
// Every schedule is made of two things. A parcel goes from the rank that has it to those that want it, and a
// part of a reduction is combined on its way to the rank that keeps it. The algorithm is only the path between
// two ranks: by each rank in between, by hops of 1, 2, 4 and so on, or straight.
//
// Invariants of a schedule:
//   - Each element of a reduction is combined on one rank and copied from there, so all ranks get the same bits.
//   - Within a step, no move reads what another writes.
//   - Inputs are never written, and what is read of another buffer has been written in an earlier step.
package collect
