// Package exchange carries out planned work on the devices, and keeps the ledger of what moved.
//
// Work is gathered in a [Batch], which leases its memory and compiles its kernels as it is built, and
// queues nothing until it is flushed. So a batch that cannot run has changed nothing. The [Ledger] is
// written by the same commands that queue the transfers: it holds what happened, not what was meant.
// A meter with a [Detail] also gets a journal, with an [Entry] for each kernel, copy and transfer.
//
// Queued work can still fail. [Fabric.Recover] then lets the devices go on, and says which elements were not written.
//
// [Batch.Move] is the way between devices: it joins each pair's pieces into one message, and sends that by the best
// [device.Route]. [Fabric.Pace] and [Fabric.Drain] keep the program from running far ahead of the devices.
//
// The engine's lock guards all of this, but for the meters and the waits that are handed out.
package exchange
