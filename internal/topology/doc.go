// Package topology describes the machine on which time is modelled: its devices' speeds, and the links between them.
//
// Links form a tree with Host at its root. Each [Link] stands for one level of it: every group of so many
// consecutive devices has a link of its own towards the root. A transfer leaves each group that holds only its
// sender, and enters each that holds only its receiver. Beside the tree there may be one shortcut, such as NVLink,
// which takes all transfers within its groups. The two directions of a link do not contend.
//
// A [Topology] is immutable, and does not depend on how many devices are open. The presets are files in the
// format that [Parse] reads.
package topology
