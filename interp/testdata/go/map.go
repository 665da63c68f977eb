// Maps, with comma-ok forms in loops and keys of every kind.
package main

import "fmt"

type key struct {
	row  int
	name string
}

func main() {
	counts := map[string]int{"a": 1}
	for _, k := range []string{"a", "b", "a"} {
		n, ok := counts[k]
		counts[k] += 2
		fmt.Println(n, ok)
	}
	byKey, mixed := map[key][]int{}, map[any]bool{1: true, "1": false, key{}: true}
	byKey[key{1, "x"}] = append(byKey[key{1, "x"}], 4)
	funcs := map[int]func() int{1: func() int { return 8 }}
	errs := map[int]error{1: nil}
	errs[2] = nil
	delete(counts, "b")
	fmt.Println(counts, byKey, mixed[key{}], mixed[int8(1)], funcs[1](), funcs[2] == nil, len(errs))
	clear(counts)
	fmt.Println(len(counts))
}
