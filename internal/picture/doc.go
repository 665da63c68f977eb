// Package picture draws plots of arrays, and timelines of modelled work.
//
// A [Plot] is a line (line.go) or a heat map (heat.go), with the borders of the array's blocks (blocks.go). A [Timeline]
// has a lane for each device (lanes.go). Each comes in two forms: functions called write... put text on a sheet, and
// those called draw... paint on a surface, which is an SVG or a PNG.
//
// It draws from plain values, and touches no device, terminal or file. A picture is text, which fits a style's width
// and loses nothing without colour, or an [Image]. Its size is bounded, however many blocks, devices or events there are.
package picture
