// Package collective exchanges data among devices: on a whole array, where rank r is block r, or rank by rank,
// through a [Comm]. Elements go from device to device, straight into the result, and leave no copies.
//
// Operands may be any view in any layout. Results keep the dtype, and all ranks get the same bits. In a partial
// array, a rank's buffer is its own contribution, but [AllGather], [Gather] and [Scatter] take the combined value.
// [Ring], [Tree] and [Direct] choose the schedule of transfers, which xarray.Measure shows step by step.
//
// As in package xarray, misuse panics with an *xarray.Error before anything changes.
package collective
