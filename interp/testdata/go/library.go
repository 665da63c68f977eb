// The generic functions and types of the standard library.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

type code int

func (c code) Error() string { return fmt.Sprint("code ", int(c)) }

type link struct {
	name string
	next atomic.Pointer[link]
}

func main() {
	order := make([]int, 40)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(a%3, b%3) })
	grown := slices.Insert(slices.Clip(order[:3]), 1, order[:2]...)
	fmt.Println(order, grown, cap(grown), cap(slices.Grow(grown, 9)))
	codes, small := []code{3, 1, 2}, []int8{3, -1, 2}
	slices.Sort(codes)
	slices.Sort(small)
	fmt.Println(codes, small, slices.Sorted(maps.Keys(maps.Clone(map[string]int{"b": 1, "a": 2}))))

	fmt.Println(errors.AsType[code](fmt.Errorf("wrapped: %w", code(7))))
	fmt.Println(reflect.TypeAssert[error](reflect.ValueOf(code(8))))
	fmt.Println(reflect.TypeAssert[int](reflect.ValueOf(code(8))))
	fmt.Printf("%T %v\n", rand.N(time.Second), rand.N(uint8(1)))

	calls := 0
	once := sync.OnceValue(func() int { calls++; return calls })
	both := sync.OnceValues(func() (int, error) { calls++; return calls, nil })
	fmt.Println(once(), once())
	fmt.Println(both())
	next, stop := iter.Pull2(slices.All([]string{"x", "y"}))
	fmt.Println(next())
	stop()
	fmt.Println(next())

	first, second := &link{name: "first"}, &link{name: "second"}
	fmt.Println(first.next.Load() == nil, first.next.CompareAndSwap(second, first), first.next.CompareAndSwap(nil, second))
	var loader interface{ Load() *link } = &first.next
	fmt.Println(first.next.Swap(first).name, loader.Load().name)
}
