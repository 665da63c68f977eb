// Package mpitest finds the launcher for tests that need MPI.
package mpitest
