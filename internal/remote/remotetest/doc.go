// Package remotetest runs a job of several ranks in one process, for tests and benchmarks.
package remotetest
