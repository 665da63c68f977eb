package cpu

import (
	"cmp"

	"github.com/xrepl-go/xrepl/internal/cpu/quick"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// byQuicksort reports whether package quick takes a Sort. The radix sort takes the others.
func byQuicksort(r device.Sort) bool {
	return r.Payload == 0 && !r.Falling && r.KeyType.Size() >= 4 && r.KeyType.Kind() != kernel.KindComplex
}

// sortScratch returns the bytes of a Sort's scratch, and where the payload's part of it begins.
func sortScratch(r device.Sort) (bytes, payloadAt int) {
	switch {
	case byQuicksort(r) && r.Length > quick.ShortKeys:
		return r.Length * r.KeyType.Size(), 0
	case byQuicksort(r) || r.Length <= workspaceKeys:
		return 0, 0
	}
	keys, payload := r.Bytes()
	payloadAt = intmath.CeilDiv(keys, alignment) * alignment
	return payloadAt + payload, payloadAt
}

func (d *cpuDevice) sort(r device.Sort, scratch device.Buffer) error {
	args := arguments{memory: &d.memory}
	keyBytes, payloadBytes := r.Bytes()
	spareBytes, payloadAt := sortScratch(r)
	keys, from := args.bytes(r.Keys, keyBytes), args.bytes(cmp.Or(r.From, r.Keys), keyBytes)
	payload, spare := args.bytes(r.Payload, payloadBytes), args.bytes(scratch, spareBytes)
	if args.err != nil {
		return args.err
	}
	if byQuicksort(r) {
		return quicksort(r.KeyType, keys, from, spare, r.Length)
	}
	var err error
	if r.From != 0 {
		err = copyBytes(keys, from)
	}
	columns := []column{{keys, spare, r.KeyType.Size()}}
	if r.Payload != 0 {
		columns = append(columns, column{payload, spare[payloadAt:], r.PayloadType.Size()})
	}
	order := kernel.OrderOf(r.KeyType, r.Falling)
	for word := order.Words() - 1; word >= 0 && err == nil; word-- {
		err = sorter{order, word, columns}.rows(r.Rows, r.Length)
	}
	return err
}

func quicksort(t kernel.DType, dst, src, spare []byte, length int) error {
	switch t {
	case kernel.Float32:
		return quick.Float32.Sort(numbersIn[float32](dst), numbersIn[float32](src), numbersIn[float32](spare), length, parallel)
	case kernel.Float64:
		return quick.Float64.Sort(numbersIn[float64](dst), numbersIn[float64](src), numbersIn[float64](spare), length, parallel)
	case kernel.Int32, kernel.Uint32:
		return sortIntegers(&quick.Int32, t, numbersIn[int32](dst), numbersIn[int32](src), numbersIn[int32](spare), length)
	default:
		return sortIntegers(&quick.Int64, t, numbersIn[int64](dst), numbersIn[int64](src), numbersIn[int64](spare), length)
	}
}

// sortIntegers takes unsigned ones as signed ones with the other first bit.
func sortIntegers[K int32 | int64](s *quick.Sorter[K], t kernel.DType, dst, src, spare []K, length int) error {
	if t.Kind() == kernel.KindSigned {
		return s.Sort(dst, src, spare, length, parallel)
	}
	sign := K(1) << (8*t.Size() - 1)
	flip := func(src []K) error {
		return parallel(intmath.CeilDiv(len(src), taskPoints), func(task int) {
			first := task * taskPoints
			for i, key := range src[first:min(len(src), first+taskPoints)] {
				dst[first+i] = key ^ sign
			}
		})
	}
	return cmp.Or(flip(src), s.Sort(dst, dst, spare, length, parallel), flip(dst))
}
