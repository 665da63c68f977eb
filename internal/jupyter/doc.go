// Package jupyter serves a Session to notebooks, over version 5.3 of Jupyter's messaging protocol, and registers
// that kernel with Jupyter.
//
// Start at [Serve]. channels.go and message.go carry signed messages, kernel.go hands each request to its answer, and
// execute.go runs a cell.
//
// The requests of the shell channel are answered one at a time, in order. Those of the control channel are answered
// meanwhile, and use no method of the session but Interrupt. All that a cell has printed is published before its
// next table, its question or its reply. Nothing is done for a message whose signature is wrong.
package jupyter
