// Package fill makes arrays whose values follow from their indices: sequences and random numbers.
//
// Each is a pending expression of the element's position in the whole array. So it fuses with what
// reads it, no device needs another, and the values depend on neither the layout nor the devices.
package fill
