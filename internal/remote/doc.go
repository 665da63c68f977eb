// Package remote joins the devices of several processes, the ranks, into one machine.
//
// The controller has a [Client], which gives a device.Device for each device of each rank. One byte stream, the link,
// joins it to rank 0. Each rank runs a [Server], which drives its real devices; rank 0 also passes the others' commands
// and replies on, by a [Network]. Array data goes from rank to rank by a [Carrier]. Nothing here knows of MPI or sockets.
//
// Commands travel in batches, and a rank carries them out in the order in which the controller gave them. Each depends
// only on earlier ones, on whatever rank, and whoever waits first sends every rank's batch: so nothing deadlocks.
// Nobody who reads from the link or the network waits for a device, and so a halt always gets through. Memory is bounded
// instead by the client, which stays at most a window of bytes ahead of each device.
//
// The controller waits for an answer only to a new question: a program or routine that it has not seen, a large buffer,
// or whether an event has passed. Handles are the client's. Programs and users' kernels cross once, and then have a number.
//
// The files client, machine, proxy, progress and readiness are the controller's side, and server, served and peers the
// rank's. The command files have what passes between them.
//
// Commands are encoded by reflection (wire.go and codec.go). A new routine needs one row in the table of variants, and nothing else.
package remote
