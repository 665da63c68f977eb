// Package order sorts arrays, and answers what depends on their order.
//
// A row is the elements along the axis of a sort. The work is done on a table: an array whose blocks are
// dense, with that axis fastest, and hold either whole rows or one span of some rows. Each device sorts its
// blocks with [device.Sort]. A span of one row is then a run, and samples of a row's runs tell exactly where
// any rank cuts each of them. So after one exchange every device has as many elements as before, whatever the keys.
// cut.go finds those cuts, and merge.go makes the exchange. share.go decides a table's blocks from any layout.
//
// Equal keys are ordered by their run, and then by their place in it. Spans rise with the runs, so that is stable.
//
// A few ranks among all elements of a large array need no sort of it. A sample gives two values that very likely
// enclose them, and only what lies between those is sorted (sieve.go). If counts show that they do not, everything is sorted
// after all. The same happens if a device lacks room for the sifted elements, which may all lie on that one.
package order
