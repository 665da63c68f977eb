package devicetest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// standing is what decides an element's place in NumPy's sort, taken from its value.
type standing struct {
	unsigned uint64
	signed   int64
	nans     int // 1 for the imaginary part, 2 for the real one
	re, im   float64
}

func standingsOf(elements []kernel.Scalar) []standing {
	standings := make([]standing, len(elements))
	for i, e := range elements {
		switch s := &standings[i]; e.Type.Kind() {
		case kernel.KindBool, kernel.KindUnsigned:
			s.unsigned = e.Uint64()
		case kernel.KindSigned:
			s.signed = e.Int64()
		default:
			z := e.Complex128()
			if s.re, s.im = real(z), imag(z); math.IsNaN(s.re) {
				s.nans += 2
			}
			if math.IsNaN(s.im) {
				s.nans++
			}
		}
	}
	return standings
}

func (a standing) compare(b standing) int {
	return cmp.Or(cmp.Compare(a.unsigned, b.unsigned), cmp.Compare(a.signed, b.signed), a.nans-b.nans,
		cmp.Compare(a.re, b.re), cmp.Compare(a.im, b.im))
}

// sortKeys returns n elements: random bits, among repeats of zeros, infinities, NaNs and the integers' limits.
func (r *rig) sortKeys(t kernel.DType, n int) []kernel.Scalar {
	parts := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), math.Copysign(math.NaN(), -1)}
	keys, noise, sign := make([]kernel.Scalar, n), r.noise(n*t.Size()), uint64(1)<<(8*t.Component().Size()-1)
	for i := range keys {
		switch {
		case t == kernel.Bool:
			keys[i] = kernel.Boolean(noise[i]%2 == 0)
		case r.random.IntN(3) > 0:
			keys[i] = kernel.ScalarAt(noise, t, i)
		case t.IsInteger():
			keys[i] = kernel.Uint(pick(r, 0, 1, sign-1, sign, math.MaxUint64)).Cast(t)
		default:
			keys[i] = kernel.Complex(complex(pick(r, parts...), pick(r, parts...))).Cast(t)
		}
	}
	return keys
}

func (r *rig) vectorOf(elements []kernel.Scalar) *array {
	data := make([]byte, len(elements)*elements[0].Type.Size())
	for i, e := range elements {
		e.Put(data, i)
	}
	return r.upload(0, elements[0].Type, data)
}

func testSort(r *rig) {
	for t := range kernel.NumDTypes {
		for i, shape := range [][2]int{{1, 1}, {700, 3}, {5, 100}, {2, 2048}, {2, 2049}, {1, 5001}} {
			r.checkSort(device.Sort{Rows: shape[0], Length: shape[1], KeyType: t, Falling: (i+int(t))%3 == 0}, kernel.Int32, i%2 == 0)
		}
	}
	for _, payload := range []kernel.DType{kernel.Uint8, kernel.Int64, kernel.Complex128} {
		r.checkSort(device.Sort{Rows: 3, Length: 33, KeyType: kernel.Int32}, payload, true)
		r.checkSort(device.Sort{Rows: 3, Length: 5000, KeyType: kernel.Int32}, payload, true)
	}
	r.checkSort(device.Sort{Rows: 1, Length: 136_001, KeyType: kernel.Int32}, kernel.Int32, true)
}

func (r *rig) checkSort(routine device.Sort, payloadType kernel.DType, withPayload bool) {
	n := routine.Rows * routine.Length
	given, noise := r.sortKeys(routine.KeyType, n), r.noise(n*payloadType.Size())
	keys, payload := r.vectorOf(given), r.upload(0, payloadType, noise)
	if routine.Keys = keys.buffer; withPayload {
		routine.Payload, routine.PayloadType = payload.buffer, payloadType
	}
	r.call(routine)

	places, standings := make([]int, n), standingsOf(given)
	for i := range places {
		places[i] = i
	}
	for row := range slices.Chunk(places, routine.Length) {
		slices.SortFunc(row, func(i, j int) int {
			if routine.Falling {
				return cmp.Or(standings[j].compare(standings[i]), i-j)
			}
			return cmp.Or(standings[i].compare(standings[j]), i-j)
		})
	}
	for to, from := range places {
		if given[from].Put(keys.mirror, to); withPayload {
			kernel.ScalarAt(noise, payloadType, from).Put(payload.mirror, to)
		}
	}
	r.expectBytes(fmt.Sprintf("the keys of %+v", routine), keys)
	r.expectBytes(fmt.Sprintf("the payload of %+v", routine), payload)
}

func testSearch(r *rig) {
	for t := range kernel.NumDTypes {
		for _, length := range []int{1, 1000} {
			elements, wanted := r.sortKeys(t, length), r.sortKeys(t, 300)
			slices.SortFunc(elements, func(a, b kernel.Scalar) int {
				pair := standingsOf([]kernel.Scalar{a, b})
				return pair[0].compare(pair[1])
			})
			counts := r.whole(kernel.Int64, len(wanted), -1, -1)
			r.call(device.Search{
				Length: length, N: len(wanted), Type: t,
				Sorted: r.vectorOf(elements).buffer, Values: r.vectorOf(wanted).buffer, Counts: counts.buffer,
			})
			standings := standingsOf(elements)
			for i, value := range standingsOf(wanted) {
				count, _ := slices.BinarySearchFunc(standings, value, standing.compare)
				kernel.Int(int64(count)).Put(counts.mirror, i)
			}
			r.expectBytes(fmt.Sprintf("a search among %d of %v", length, t), counts)
		}
	}
}
