package device

import "github.com/xrepl-go/xrepl/internal/kernel"

// Bin is the keys Start, Start+Step, … : Count of them. Step and Count are positive.
type Bin struct{ Start, Step, Count int }

// Bucket groups the places 0 to N-1 by the bin that holds their key: the first bin's places come
// first, in rising order, and so on. A key that no bin holds is dropped.
type Bucket struct {
	N    int // more than zero
	Keys Buffer
	Type kernel.DType // of the keys, the places and the ordinals: Int32 or Int64
	Bins []Bin        // one or more, without a key in common, by rising Start; they may interleave
	// Places and Ordinals have room for N elements.
	// An ordinal is the key's rank within its bin; Ordinals may be zero, for none.
	Places, Ordinals Buffer
	Counts           Buffer // an Int64 for each bin
}

// KeepLast replaces with -1 each of N keys that is equal to a later one. Keys are not negative.
type KeepLast struct {
	N       int // more than zero
	Keys    Buffer
	KeyType kernel.DType // Int32 or Int64
}

func (Bucket) routine()   {}
func (KeepLast) routine() {}
