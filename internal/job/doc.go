// Package job starts, watches and ends the processes of an MPI job.
//
// The controller runs the program, and is never a rank. Either it starts the launcher, and rank 0 calls back; or a launcher
// started the program, whose ranks then never leave [Enter], and rank 0 starts the program again as the controller.
// One link joins the two. The ranks first say who they are, in JSON that any version can read; then the link is package remote's.
//
// Each rank also holds a lifeline, a connection to the controller on which nothing is said. A launcher kills all ranks when one
// dies, so the first lifeline to close tells which that was. A rank whose lifeline closes leaves, whatever it is doing.
//
// The controller listens only while the job starts, and only to those who know the secret of this run. No rank listens.
package job
