// Package queue is the machinery that the kinds of device share: an ordered queue of work with events and
// a lasting failure, and the rendezvous at which the two ends of a message meet.
package queue
