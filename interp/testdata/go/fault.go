// Run-time faults are runtime.Errors with Go's words.
package main

import (
	"fmt"
	"runtime"
)

func try(f func()) {
	defer func() { fmt.Println(recover().(runtime.Error)) }()
	f()
}

func main() {
	v, s, n, zero := make([]int, 2, 3), "ab", 5, 0
	var array [2]int
	var p *struct{ a, B int }
	var m map[string]int
	var f func()
	var e error
	var x any = "text"
	try(func() { _ = v[n] })
	try(func() { v[-n] = 1 })
	try(func() { _ = s[uint8(n)] })
	try(func() { array[n]++ })
	try(func() { _ = v[:n] })
	try(func() { _ = s[n:] })
	try(func() { _ = v[1:n:3] })
	try(func() { _ = [3]int(v) })
	try(func() { _ = make([]int, -n) })
	try(func() { _ = n / zero })
	try(func() { _ = n << -n })
	try(func() { p.a = 1 })
	try(func() { _ = &p.B })
	try(func() { fmt.Println(&*p) })
	try(func() { m["a"] = 1 })
	try(func() { f() })
	try(func() { _ = e.Error() })
	try(func() { _ = x.(int) })
	try(func() { _ = x.(error) })
	try(func() { _ = any(v) == any(v) })
	try(func() { panic(nil) })
}
