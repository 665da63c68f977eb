package indexing

import (
	"encoding/binary"
	"fmt"
	"sort"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Dry devices cannot count the keys that fall in each block. Those of a shuffle follow from its seed, so Go counts them.

// maxForeseen is the most rows for which that is done. They take a second or two.
const maxForeseen = 1 << 25

var errTooManyToForesee = &engine.Unknown{
	Reason: fmt.Sprintf("the seed decides its traffic, which for more than %d rows takes too long to work out", maxForeseen),
}

// foresight gives the key at each place of a flat index.
type foresight func(place int) int

// count fills in the counts of buckets whose keys are those at some places.
func (key foresight) count(b buckets, places []plan.Range) {
	for _, l := range b {
		counts := make([]uint64, len(l.ranges))
		for _, along := range places {
			for i := range along.Count {
				if at := l.holder(key(along.At(i))); at >= 0 {
					counts[at]++
				}
			}
		}
		for at, count := range counts {
			binary.LittleEndian.PutUint64(l.counts[8*at:], count)
		}
	}
}

// holder returns the layer's range that has a key, or -1. Unless ranges interleave, it is the first one tried.
func (l *layer) holder(key int) int {
	at := sort.Search(len(l.ranges), func(i int) bool { return l.ranges[i].Start > key }) - 1
	for at >= 0 && (key > l.ranges[at].Last() || (key-l.ranges[at].Start)%l.ranges[at].Step != 0) {
		at--
	}
	return at
}

// bounded improves the error of a dry run that cannot know the indices: at most all of the result could move. Other errors pass.
func bounded(err error, f engine.Form) error {
	unknown, ok := err.(*engine.Unknown) //nolint:errorlint // one that is wrapped is about something else
	if !ok {
		return err
	}
	var bytes int64
	for _, home := range f.Homes {
		bytes += int64(home.Region.Size() * f.DType.Size())
	}
	return &engine.Unknown{Reason: unknown.Reason, Bound: "at most " + bytesize.Format(bytes) + " of elements would move"}
}
