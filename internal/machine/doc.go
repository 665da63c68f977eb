// Package machine chooses and opens the devices that a program runs on.
//
// A request for GPUs is met or refused, never replaced by CPU devices. Only "auto" chooses, and it says why.
// It is the one package above the devices that knows their kinds.
package machine
