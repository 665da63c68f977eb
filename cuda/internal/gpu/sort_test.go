package gpu

import (
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The keys count round and round, so that arithmetic gives each place's key and where it came from.
func TestSortOfRowsThatOutgrow32Bits(t *testing.T) {
	const kinds = 1 << 16
	d := open(t, onGPU(t), 1)[0]
	if d.Info().Memory < 64<<30 {
		t.Skip("this needs 64 GiB of GPU memory")
	}
	for _, rounds := range []int{1<<14 - 1, 1<<14 + 1, 1<<16 + 1} {
		n := rounds * kinds
		keys, places := alloc(t, d, 2*n), alloc(t, d, 4*n)
		for dtype, s := range map[kernel.DType]device.Span{kernel.Uint16: keys, kernel.Uint32: places} {
			fill := sample.Arange(dtype)
			d.Launch(compile(t, d, fill, sample.Dense(fill, 0, n), []device.Span{s}))
		}
		call(t, d, device.Sort{Rows: 1, Length: n, Keys: keys.Buffer, KeyType: kernel.Uint16, Payload: places.Buffer, PayloadType: kernel.Uint32})
		const window = 100_000
		for _, first := range []int{0, n / 4, n / 2, n - window} {
			gotKeys := download(t, d, device.Span{Buffer: keys.Buffer, Offset: int64(2 * first), Bytes: 2 * window})
			gotPlaces := download(t, d, device.Span{Buffer: places.Buffer, Offset: int64(4 * first), Bytes: 4 * window})
			for i := range window {
				key, round := (first+i)/rounds, (first+i)%rounds
				got := [2]uint64{kernel.ScalarAt(gotKeys, kernel.Uint16, i).Uint64(), kernel.ScalarAt(gotPlaces, kernel.Uint32, i).Uint64()}
				if want := [2]uint64{uint64(key), uint64(uint32(round*kinds + key))}; got != want {
					t.Fatalf("place %d of %d has the key and the payload %v, want %v", first+i, n, got, want)
				}
			}
		}
		d.Free(keys.Buffer)
		d.Free(places.Buffer)
	}
}
