// Package dry is devices that hold no values, for planning.
//
// A dry device stands in for a real one. It answers as that one does wherever the answer shapes a plan: its routes, its
// routines, and the scratch that those need. It allocates nothing and runs nothing, so its work is done as soon as it is queued.
// Its Info says that it is dry, and nobody may download from it.
package dry
