// Package prove says, before a launch, which of a kernel's checks hold, how long its loops run, and which elements some
// teams touch. It interprets the kernel once for all of those threads, with the launch's own scalars, lengths and grid.
//
// Whatever it reports is certain. Where it cannot tell, it reports a check that may fail, a loop with no bound, or a wider footprint.
//
//   - A symbol is an integer that a thread computes at most once, and that is not known here: its rank, an element, a quotient,
//     the number of the present turn of a loop. Symbols never change, so what was learned of them stays true.
//   - The value of an integer or a bool is a form: a constant plus multiples of symbols. It is exact, without wrap-around;
//     a result that may wrap becomes a new symbol. A Uint64 is taken as the Int64 of the same bits. Nothing is known of floats.
//   - Knowledge is what holds on the way to some statement: intervals for symbols, and for forms. Forgetting any is harmless.
//   - A loop is summarized by guessing how its variables move with the turn, and weakening the guess until one turn bears it out.
//     One that halves or doubles a variable is unrolled instead.
//   - For teams that are a lattice, the team is a form with a symbol for each axis, and an index is reported as lattices too.
//   - Work has a budget. Beyond it each statement is visited once, and loops have no bound.
package prove
