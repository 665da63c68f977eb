// Package queue is the machinery that the kinds of device share: an ordered queue of work with events and
// a failure that lasts until it is ended, and the rendezvous at which the two ends of a message meet.
package queue
