// Package indexing moves elements where data decides where they go: by an index array or by a mask.
// (Where shapes and layouts alone decide, plan.Cover does.)
//
// The device that needs elements sorts its indices by the block that holds them, and the host reads only
// the counts. Indices then go to those blocks' devices, which gather the elements and send them back.
// So an element moves only if it changes device, and never by way of the host. Take, Shuffle and
// AllToAllV pull in this way. Put first sends each index to the block that it writes, which drops all
// but the last of any repeats and pulls the values that are left.
//
// A mask needs no indices. Each device marks its selected rows with a bit each, in the kernel that computes the mask if
// that is pending. The host reads only their count, and the device then compacts them.
//
// Every index is checked, in a kernel, before anything is written. Only a long Take whose devices hold all that
// they read has its gather do the check: it writes a new array, which is dropped if an index was bad.
//
// # Words
//
//   - A row is a slice across the indexed axis, and a key is an index that counts from the front.
//   - A piece is a part of the source that lies in one buffer. An ordinal numbers a row within its piece.
//   - A key's place is where it stood in the index, and so where its row belongs in the result.
//   - A request is the keys of one device. Sorted into buckets by piece, it gives an order for each piece (pull.go).
//   - An arrival is the keys that name rows of one home of an array that is written (arrival.go).
//
// Start with take.go and pull.go. bulk.go, checking.go and pack.go are quicker ways for special cases.
package indexing
