package translate_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/source"
	"github.com/xrepl-go/xrepl/internal/gokernel/translate"
)

func TestWhatNoDeviceCanRunIsRefusedAtItsLine(t *testing.T) {
	const around = `
		func self(n int) int { if n == 0 { return 0 }; return self(n-1) + self(n-2) }
		func boxed(any) {}
		func either(a, b *int) *int { if *a > 0 { return a }; return b }
		type named struct { n int; name string }
		type pair struct { x, y int }
		func each(yield func(int) bool) {}`
	for statement, want := range map[string]string{
		`seen := map[int]bool{i: true}; _ = seen`:  `3: .*a map`,
		`m := make(map[int]int); _ = m`:            `3: .*a map`,
		`var m map[int]int; _, ok := m[0]; _ = ok`: `3: .*a map`,
		`s := "text"; a[0] = len(s)`:               `3: .*a string`,
		`a[0] = int("text"[i])`:                    `3: .*a string`,
		`for range "text" {}`:                      `3: .*a string`,
		`_ = string(rune(i))`:                      `3: .*a string`,
		`_ = named{n: i}`:                          `3: .*a string`,
		`a = append(a, 1)`:                         `3: append `,
		`_ = make([]int, i)`:                       `3: make .*small array`,
		`_ = new(int)`:                             `3: new `,
		`go self(1)`:                               `3: .*goroutine`,
		`var c chan int; <-c`:                      `3: .*channel`,
		`select {}`:                                `3: .*select`,
		`defer self(1)`:                            `3: .*defer`,
		`again: a[0]++; goto again`:                `3: .*goto`,
		`var x any = i; _ = x`:                     `3: .*interface`,
		`switch any(i).(type) {}`:                  `3: .*interface`,
		`_ = any(i).(int)`:                         `3: .*interface`,
		`_ = unsafe.Pointer(&i)`:                   `3: .*unsafe`,
		`fmt.Println(i)`:                           `3: .*fmt\.Println`,
		`println(i)`:                               `3: println .*%debug`,
		`panic(i)`:                                 `3: .*panic takes only a constant`,
		`for range each {}`:                        `3: .*range over a function`,
		`a[0] = self(i)`:                           `5: .*recursion, and self calls itself`,
		`boxed(i)`:                                 `6: .*interface`,
		`_ = either(&i, &a[0])`:                    `7: .*pointer`,
		`var f func(); f = func() { f() }; f()`:    `3: .*func variable.*recursion`,
		`var f func(); f()`:                        `3: this function is nil`,
		`p := &i; p = &a[0]; *p = 1`:               `3: .*pointer`,
		`var p *int; *p = 1`:                       `3: this pointer is nil`,
		`_ = [1]*int{&i}[i]`:                       `3: .*pointers or functions in an array`,
		`_ = a == nil`:                             `3: .*compare`,
		`_ = (*[2]int)(a)`:                         `3: .*pointer to an array`,
		`var t xp.Team; a[0] = t.Rank()`:           `3: a kernel of For has no team`,
		`var big [513]int; big[i] = 1`:             `3: with big, .* over 4096 bytes`,
		`var big [1<<20][1<<20]int8; big[i][i]++`:  `3: with big, .* over 4096 bytes`,
		`xp.AtomicAdd(a, i, 0.5)`:                  `3: .*constant 0.5`,
		`xp.AtomicAdd([]uint8{1}, i, -1)`:          `3: .*constant -1`,
		`xp.AtomicAdd(a, i, float64(i))`:           `3: .*of type float64, to elements of type int`,
		`xp.AtomicAdd(a, i, i > 0)`:                `3: .*of type bool`,
		`xp.AtomicAdd([]bool{true}, i, 1)`:         `3: .*slice of numbers`,
		`xp.AtomicAdd(i, i, 1)`:                    `3: .*slice of numbers`,
		`add := xp.AtomicAdd; add(a, i, 1)`:        `3: .*by its name`,

		`s := []pair{{}}; for range i { s[0].x++; s = []pair{{}} }`: `3: .*slice of pair must stay within one array`,
		`for range i { var row [2]int; a[0]++; a = row[:] }`:        `3: .*outlive the pass`,
		`for row := [2]int{}; row[0] < i; row[0]++ { a = row[:] }`:  `3: .*outlive the pass`,
		`for range i { var row [2]int; s := a; s = row[:]; a = s }`: `3: .*outlive the pass`,
		`for _, row := range [2][2]int{} { a[0]++; a = row[:] }`:    `3: .*outlive the pass`,
		`for range i { a = func() []int { return []int{a[0]} }() }`: `3: .*outlive the pass`,
	} {
		_, err := fromText(t, gokernel.For, "func k(i int, a []int) {\n"+statement+"\n}"+around)
		says(t, statement, err, `^k\.go:`+want)
	}
}

func TestCopyBetweenArgumentsIsRefused(t *testing.T) {
	for _, statement := range []string{`copy(a[1:], b)`, `s := a; for range i { copy(s, a); s = b }`} {
		_, err := fromText(t, gokernel.For, "func k(i int, a, b []int) {"+statement+"}")
		says(t, statement, err, `^k.go:2: .*copy from one argument to another.*write a loop`)
	}
}

func TestAWrongSignatureIsShownTheRightOne(t *testing.T) {
	for _, c := range []struct {
		kind gokernel.Kind
		f    any
		want string
	}{
		{gokernel.Map, nil, `^Map needs a function such as func\(x, y float32\) float32, not nil`},
		{gokernel.For, (func(int))(nil), `not nil`},
		{gokernel.For, 3, `^For needs a function such as func\(i int, .*, not int`},
		{gokernel.Map, func(float32) {}, `_test.go:\d+: Map needs .*, not func\(float32\): it must return one`},
		{gokernel.Map, func(s []int) int { return 0 }, `s is \[\]int, and must be a number`},
		{gokernel.Map, math.Modf, `^Map needs .*not func\(float64\) \(float64, float64\)`},
		{gokernel.For, math.Sqrt, `first parameter must be the index`},
		{gokernel.For, func() {}, `first parameter must be the index`},
		{gokernel.For, func(int64) {}, `first parameter must be the index`},
		{gokernel.For, func(i int) int { return i }, `must return nothing`},
		{gokernel.For, func(int, [][]int) {}, `arg1 is \[\]\[\]int, and must be a number, a bool or a slice of them`},
		{gokernel.For, func(_ int, p point) {}, `p is .*point`},
		{gokernel.Teams, func(int) {}, `such as func\(t xp.Team, .*first parameter must be the team`},
	} {
		_, _, err := translate.Kernel(c.kind, reflect.ValueOf(c.f), source.Find)
		says(t, fmt.Sprintf("%T", c.f), err, c.want)
	}
}

func TestLimitsAreRefusedClearly(t *testing.T) {
	numbered := func(n int, format string) (text string) {
		for i := range n {
			text += fmt.Sprintf(format, i, i+1)
		}
		return text
	}
	for text, want := range map[string]string{
		"func k(" + numbered(33, "a%[1]d int, ") + ") int { return 0 }":                                                            `33 arguments, and 32 is the most`,
		"func k(x int) int { return x" + strings.Repeat("+x", 2000) + " }":                                                         `nests over 1000 deep`,
		numbered(40, "func f%d() int { return f%d() + f%[2]d() }\n") + "func f40() int { return 1 }; func k() int { return f0() }": `too large`,
		numbered(70, "func f%d() int { return f%d() }\n") + "func f70() int { return 1 }; func k() int { return f0() }":            `calls nest over 64 deep`,
		numbered(17, "type t%d struct{ a, b t%d }\n") + "type t17 int; func k() int { var x t0; _ = x; return 0 }":                 `too large`,
		"func k(x int) int { switch x {" + numbered(1001, "case %d: x = %d;") + "}; return x }":                                    `over 1000 cases`,
		"func f[T any](x T) int { return f(x) }; func k() int { return f(1) }":                                                     `recursion`,
	} {
		_, err := fromText(t, gokernel.Map, text)
		says(t, text, err, `^k\.go:\d+: .*`+want)
	}
}
