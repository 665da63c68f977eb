// Structs and arrays are copied, and pointers alias, through fields of any visibility.
package main

import (
	"fmt"
	"reflect"
	"sync"
)

type inner struct {
	cells [3]int
	Next  *inner
	f     func() int
}

type outer struct {
	flag bool
	inner
	sync.Mutex
	byName map[string]inner
}

var first, second = later() + 1, 2

func later() int { return second * 10 }

func init() { second++ }

func main() {
	var o outer
	o.Lock()
	o.cells[1] = 5
	copied := o.inner
	p := &o.cells[1]
	*p++
	o.Next = &inner{cells: [3]int{2: 7}, f: func() int { return *p }}
	o.Next.cells[0] += o.Next.f()
	o.Unlock()
	o.byName = map[string]inner{"a": copied}
	fmt.Println(o.cells, copied.cells, o.Next.cells, o.byName["a"].cells[1], o.byName["b"].Next == nil, first, second)
	var pointers []*int
	for i := range 3 {
		var fresh int
		fresh += i
		pointers = append(pointers, &fresh, new(i*2))
	}
	fmt.Println(*pointers[2], *pointers[5], reflect.DeepEqual(copied, o.byName["a"]), reflect.DeepEqual(copied, o.inner))
}
