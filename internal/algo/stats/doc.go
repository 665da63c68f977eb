// Package stats builds means, variances, norms and the places of extremes from the engine's reductions.
//
// Each is one or two fused passes over the blocks, where they lie. Only totals and extremes move.
package stats
