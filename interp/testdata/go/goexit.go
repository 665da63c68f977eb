// Panics, recovery and runtime.Goexit, where they meet each other and compiled code.
package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"sort"
	"strings"
	"sync"
	"unsafe"
)

type rescuer struct{}

func (rescuer) rescue() { fmt.Println("method:", recover()) }

type faulty struct{ text *string }

func (f *faulty) String() string { return *f.text }

func alone(f func()) {
	var group sync.WaitGroup
	group.Go(f)
	group.Wait()
}

func try(f func()) {
	defer func() {
		r := recover()
		err, _ := r.(error)
		_, fault := errors.AsType[runtime.Error](err)
		_, assertion := r.(*runtime.TypeAssertionError)
		fmt.Println(r, fault, assertion)
	}()
	f()
}

func exits() {
	alone(func() {
		defer fmt.Println("first deferred")
		defer func() { fmt.Println("after Goexit:", recover()) }()
		defer runtime.Goexit()
		panic("dropped")
	})
	alone(func() {
		func() {
			defer func() { fmt.Println("during Goexit:", recover()) }()
			defer panic("late")
			runtime.Goexit()
		}()
		fmt.Println("never")
	})
}

func main() {
	fmt.Println(runtime.NumGoroutine(), unsafe.Sizeof(faulty{}))
	exits()
	try(func() { defer rescuer{}.rescue(); panic(1) })
	try(func() { var i interface{ rescue() } = &rescuer{}; defer i.rescue(); panic(2) })
	try(func() { defer func() { func() { recover() }() }(); panic(3) })
	try(func() { defer recover(); panic(4) })
	try(func() { defer func() { panic(fmt.Sprint("again ", recover())) }(); panic(5) })
	try(func() { panic(nil) })
	try(func() { sort.Slice([]int{2, 1}, func(i, j int) bool { panic(io.EOF) }) })
	try(func() { _ = any(1).(string) })
	try(func() { _ = any(1).(io.Reader) })
	try(func() { _ = error(nil).(io.Reader) })
	try(func() { _ = map[any]int{[]int{}: 1} })
	try(func() { _ = any(exits) == any(exits) })
	try(func() { var c chan int; close(c) })
	try(func() { c := make(chan int); close(c); c <- 1 })
	try(func() { var b *strings.Builder; b.Len() })
	try(func() { var f func(); defer f(); fmt.Println("a nil function fails late") })
	try(func() { var v []int; p := &v[0]; fmt.Println("never"); *p = 1 })
	try(func() { n := uint64(1 << 63); _ = "abc"[n:] })
	fmt.Println(&faulty{}, (*faulty)(nil))
}
