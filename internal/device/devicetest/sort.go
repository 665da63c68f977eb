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
	return r.generate(elements[0].Type, len(elements), func(i int) kernel.Scalar { return elements[i] })
}

// sortCase is a Sort without its buffers.
type sortCase struct {
	device.Sort
	carries bool   // whether a payload moves with the keys
	apart   bool   // whether the keys are read from another buffer than they are sorted into
	steady  uint16 // a bit for each byte that is the same in all keys
}

func testSort(r *rig) {
	for t := range kernel.NumDTypes {
		for i, shape := range [][2]int{{1, 1}, {700, 3}, {5, 100}, {2, 2048}, {2, 2049}, {1, 9001}} {
			s := device.Sort{Rows: shape[0], Length: shape[1], KeyType: t, Falling: (i+int(t))%3 == 0, PayloadType: kernel.Int32}
			r.checkSort(sortCase{Sort: s, carries: i%2 == 0, apart: r.random.IntN(2) == 0})
		}
	}
	for _, payload := range []kernel.DType{kernel.Uint8, kernel.Int64, kernel.Complex128} {
		for _, length := range []int{33, 5000} {
			r.checkSort(sortCase{Sort: device.Sort{Rows: 3, Length: length, KeyType: kernel.Int32, PayloadType: payload}, carries: true})
		}
	}
	r.checkSort(sortCase{Sort: device.Sort{Rows: 1, Length: 136_001, KeyType: kernel.Int32, PayloadType: kernel.Int32}, carries: true})
}

// testSortOfSteadyBytes has bytes that are the same in all keys, whose passes a radix sort may leave out.
func testSortOfSteadyBytes(r *rig) {
	for i, steady := range []uint16{0xff, 0xfe, 0xf8, 0xf0, 0x7f, 0x55, 0x26, 0x10} {
		s := device.Sort{Rows: 1 + i%2, Length: 9001, KeyType: kernel.Int64, Falling: i%3 == 0, PayloadType: kernel.Int32}
		r.checkSort(sortCase{Sort: s, carries: true, apart: i%4 < 2, steady: steady})
	}
}

func testSortOfRuns(r *rig) {
	for i, runs := range [][]int{{0, 4500}, {0, 1, 9000}, {0, 7, 3840, 8000}, {0, 100, 200, 5000, 5001}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}} {
		for k, t := range []kernel.DType{kernel.Float16, kernel.Float32, kernel.Int64, kernel.Complex128} {
			s := device.Sort{Rows: 1, Length: 9001, KeyType: t, Falling: (i+k)%3 == 0, PayloadType: kernel.Int32, Runs: runs}
			r.checkSort(sortCase{Sort: s, carries: i != 1, apart: i == 2})
		}
	}
}

// testSortTiles reaches every kernel of a GPU's sort with several tiles, and is small enough for a race checker.
func testSortTiles(r *rig) {
	for _, c := range []sortCase{
		{Sort: device.Sort{Rows: 1, Length: 30_011, KeyType: kernel.Float32}, apart: true},
		{Sort: device.Sort{Rows: 2, Length: 10_007, KeyType: kernel.Int64, PayloadType: kernel.Int32}, carries: true, steady: 0xf8},
		{Sort: device.Sort{Rows: 1, Length: 10_007, KeyType: kernel.Float32, PayloadType: kernel.Int32, Runs: []int{0, 4001, 9000}}, carries: true},
		{Sort: device.Sort{Rows: 301, Length: 13, KeyType: kernel.Float32, PayloadType: kernel.Int32}, carries: true},
	} {
		r.checkSort(c)
	}
}

// stableOrder returns the places of the keys in order, within each span from one of the starts to the next.
func stableOrder(keys []kernel.Scalar, falling bool, starts []int) []int {
	places, standings, sign := make([]int, len(keys)), standingsOf(keys), 1
	if falling {
		sign = -1
	}
	for i := range places {
		places[i] = i
	}
	end := len(keys)
	for _, start := range slices.Backward(starts) {
		slices.SortFunc(places[start:end], func(i, j int) int { return cmp.Or(sign*standings[i].compare(standings[j]), i-j) })
		end = start
	}
	return places
}

// keysFor returns keys with a case's steady bytes, which are in order within each of its runs.
func (r *rig) keysFor(c sortCase) []kernel.Scalar {
	drawn, size := r.sortKeys(c.KeyType, c.Rows*c.Length), c.KeyType.Size()
	data, keys := make([]byte, len(drawn)*size), make([]kernel.Scalar, len(drawn))
	for i, key := range drawn {
		key.Put(data, i)
		for b := range size {
			if c.steady>>b&1 == 1 {
				data[i*size+b] = data[b]
			}
		}
		drawn[i] = kernel.ScalarAt(data, c.KeyType, i)
	}
	for to, from := range stableOrder(drawn, c.Falling, c.Runs) {
		keys[to] = drawn[from]
	}
	return keys
}

func (r *rig) checkSort(c sortCase) {
	given := r.keysFor(c)
	noise := r.noise(len(given) * c.PayloadType.Size())
	source, payload := r.vectorOf(given), r.upload(0, c.PayloadType, noise)
	keys := source
	if c.apart {
		keys, c.From = r.upload(0, c.KeyType, r.noise(len(source.mirror))), source.buffer
	}
	if c.Keys = keys.buffer; c.carries {
		c.Payload = payload.buffer
	}
	r.call(c.Sort)

	rows := make([]int, c.Rows)
	for i := range rows {
		rows[i] = i * c.Length
	}
	for to, from := range stableOrder(given, c.Falling, rows) {
		if given[from].Put(keys.mirror, to); c.carries {
			kernel.ScalarAt(noise, c.PayloadType, from).Put(payload.mirror, to)
		}
	}
	r.expectBytes(fmt.Sprintf("the keys of %+v", c), keys)
	r.expectBytes(fmt.Sprintf("the source of %+v", c), source)
	r.expectBytes(fmt.Sprintf("the payload of %+v", c), payload)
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
