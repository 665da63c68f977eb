// Package accumulate adds values into the rows that keys name: AddAt, BinCount and Histogram.
//
// Where the rows are few and the values many, each device adds its own values into a table of wide sums,
// and only the tables move. Otherwise package indexing sends the values to their rows. Either way each
// new element is computed from the same sum for all replicas, and every key is checked before any write.
package accumulate
