// Generic functions and types, the user's and the standard library's.
package main

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
)

type tree[K cmp.Ordered] struct {
	left, right *tree[K]
	key         K
}

func (t *tree[K]) insert(key K) *tree[K] {
	switch {
	case t == nil:
		return &tree[K]{key: key}
	case key < t.key:
		t.left = t.left.insert(key)
	default:
		t.right = t.right.insert(key)
	}
	return t
}

func (t *tree[K]) String() string {
	if t == nil {
		return "."
	}
	return fmt.Sprint("(", t.left, t.key, t.right, ")")
}

func mean[T ~int | ~float64](v ...T) (sum T) {
	for _, x := range v {
		sum += x
	}
	return sum / T(len(v))
}

func main() {
	var root *tree[int]
	root = root.insert(2).insert(1).insert(3)
	fmt.Printf("%v %T %v %v\n", root, root, mean(1, 2), mean(1.0, 2))
	ages := map[string]int{"b": 1, "a": 3, "c": 2}
	names := slices.Sorted(maps.Keys(maps.Clone(ages)))
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(ages[a], ages[b]) })
	v := append(make([]int, 0, 9), 1, 2, 3)
	fmt.Println(names, slices.Insert(v, 1, v[1:]...), slices.Max(v), reflect.TypeFor[tree[string]]())
	once := sync.OnceValue(func() int { fmt.Println("once"); return 4 })
	fmt.Println(once() + once())
}
