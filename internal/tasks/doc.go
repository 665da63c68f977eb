// Package tasks runs functions in the order that the regions which they name call for.
//
// A [Scheduler] keeps a graph of the tasks that have not ended. Each runs once those before it have,
// however many others are running, since tasks may block on each other. For each array, an index holds the
// latest reads and writes of each region. The readers of one region share junctions in the graph, so that m
// writers and n readers of the same elements cost m+n edges and not m·n. What has ended is forgotten.
//
// A failure goes on down the graph, and stays in the index until it has been reported. So whether a
// dependent runs does not depend on whether it was spawned before the failure happened.
//
// A goroutine knows its task by its profiler labels, which the goroutines that it starts inherit.
package tasks
