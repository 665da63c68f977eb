// Variables are read after the calls in their statement, as the Go compiler reads them.
package main

import "fmt"

var count int

func bump() int { count++; return count }

type pair struct{ a, b int }

func both() (int, int) { return count, bump() }

func main() {
	fmt.Println(count, bump(), count)
	fmt.Println(both())
	saved := count
	bump()
	fmt.Println(saved, count+bump())
	v := []int{0}
	grow := func() int { v = append(v, 0, 0); return 7 }
	v[0] = grow()
	fmt.Println(v, len(v), grow())
	p := pair{1, 2}
	change := func() int { p.a += 10; return 0 }
	fmt.Println(p, p.a, change())
	if count < bump() {
		fmt.Println("read early")
	}
	a, b := count, bump()
	a, b = b, a+bump()
	i := 0
	i, v[i] = 1, 9
	fmt.Println(a, b, i, v[:2], pair{count, bump()})
	fmt.Println([]int{count, bump()}, count > 0, uint8(count), fmt.Sprint([]int{count}, bump()), bump())
	m := map[int]int{}
	set := func() int { m[0]++; return 1 }
	m[0] += set()
	fmt.Println(m[0], set(), m[0]+set())
}
