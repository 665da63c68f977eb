// Package cost works out how long a journal of work would take on a topology. It is a pure function of the two.
//
// The rules:
//   - A device does its work in the order of the journal. A kernel takes the launch time, and then the longer of
//     its bytes at memory speed and its operations at the speed of arithmetic.
//   - A transfer starts when both its ends have done their earlier work, and holds both until it ends.
//     The transfers of one step do not wait for each other.
//   - A lane, which is one direction of a link, serves steps in their order. Within a step, the transfers that have bytes
//     left for it get equal shares. A transfer ends when its slowest lane has carried it, and the latency of its
//     route has passed.
//   - A kernel that combines what a step brings runs while that arrives, and ends no sooner.
//   - The program waits for each transfer to or from Host, so nothing later starts before that ends.
//
// Nothing depends on later work. So a [Clock] can take a journal in parts, and needs memory for one step only.
package cost
