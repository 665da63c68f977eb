//go:build !linux

package mpi

import "time"

func keepSignalHandlers() (restore func()) { return func() {} }

func yieldCore() {}

func nap(d time.Duration) { time.Sleep(d) }
