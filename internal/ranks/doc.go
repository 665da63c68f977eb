// Package ranks lets goroutines meet at calls, and tells them when they never will. It knows nothing of
// arrays: each call brings a value of type T, and whoever completes a match does the work for all.
//
// A world is the ranks of one [Run] or one clique. It has a group of them all, and those that Split makes.
// A [Seat] is one rank's place in one group. A rank makes one call at a time, in whichever group.
//
// A waiting rank needs every rank that it waits for. So it is stuck exactly if one of them has left, or
// if the waits form a cycle, and no clock decides that: a slow rank is never an error.
//
// A world fails once and for good, in two stages. When failure is certain it is doomed, and matches no
// more calls. When every rank has come to rest, all get one [Failure] that says what each was doing.
// A clock only limits how long a doomed world waits for ranks that are busy elsewhere, and how long a clique
// waits for a rank whose call was refused: nothing else would tell that its goroutine has given up.
package ranks
