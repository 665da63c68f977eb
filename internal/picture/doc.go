// Package picture draws plots of arrays, and timelines of modelled work.
//
// It draws from plain values, and touches no device, terminal or file. A picture is text, which fits a style's width
// and loses nothing without colour, or an [Image]. Its size is bounded, however many blocks, devices or events there are.
package picture
