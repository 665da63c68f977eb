// Package collective exchanges data among the blocks of arrays. Elements go from device to device,
// never through the host. As in package xarray, misuse panics with an *xarray.Error before anything changes.
package collective
