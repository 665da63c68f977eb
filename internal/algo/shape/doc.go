// Package shape makes arrays whose elements are those of others, in places that the shapes alone decide:
// rolls, pads, tiles, joins, diagonals and triangles.
//
// Each operation chooses its result's blocks, and says which portion of an operand belongs where in
// them. A device gets what it lacks once, straight into the result, and repeats it by itself. Planning
// costs time by the block, never by the element or by the repetition.
package shape
