// The user's types and functions in the hands of compiled packages.
package main

import (
	"bufio"
	"bytes"
	"container/list"
	"context"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image/color"
	"io"
	"iter"
	"math"
	"math/big"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"
	"time"
)

type Set[T comparable] = map[T]struct{}
type Tree[T any] struct {
	L, R *Tree[T]
	V    T `json:"v,omitempty"`
}

func (t *Tree[T]) All() iter.Seq[T] {
	return func(y func(T) bool) {
		if t == nil {
			return
		}
		for v := range t.L.All() {
			if !y(v) {
				return
			}
		}
		if !y(t.V) {
			return
		}
		for v := range t.R.All() {
			if !y(v) {
				return
			}
		}
	}
}

type E struct {
	time.Time
	*bytes.Buffer
	sync.Mutex
	N int
}
type Rec func(Rec) int
type M map[string]M
type St func() St
type U struct {
	Name string `xml:"name,attr"`
	Age  int
}

func (u U) Hi(s string) string         { return s + u.Name }
func (u U) Format(f fmt.State, c rune) { fmt.Fprintf(f, "<%c>", c) }

type W struct {
	io.Writer
	n int
}

func (w *W) Write(p []byte) (int, error) { w.n += len(p); return w.Writer.Write(p) }

type C struct{ context.Context }

func (C) Value(any) any { return 7 }

type Num interface{ ~int | ~float64 }

func Abs[T Num](x T) T {
	switch any(x).(type) {
	case int:
		fmt.Print("int ")
	}
	if x < 0 {
		return -x
	}
	return x
}

type B bool
type Z struct{}
type gray uint8

func (g gray) RGBA() (a, b, c, d uint32) { return 1, 2, 3, uint32(g) }
func cat[T string | []byte](a T) []byte  { return append([]byte("x"), a[1:]...) }
func two() (a, b int)                    { a, b = 1, 2; return b, a }
func swap(a, b int) (int, int)           { return b, a }

func main() {
	t := &Tree[int]{&Tree[int]{V: 1}, &Tree[int]{V: 3}, 2}
	j, _ := json.Marshal(t)
	fmt.Println(string(j), slices.Collect(t.All()), Set[int]{1: {}})
	e := &E{Buffer: new(bytes.Buffer)}
	fmt.Fprint(e, "hi")
	var l sync.Locker = e
	l.Lock()
	e.Unlock()
	fmt.Println(e.Buffer, e.Year(), reflect.TypeOf(e).NumMethod())
	var r Rec = func(Rec) int { return 4 }
	fmt.Printf("%d %T %v %T\n", r(r), r, M{"a": M{}}, St(nil))
	x, _ := xml.Marshal(U{"a", 3})
	fmt.Printf("%s %v %d\n", x, U{}, U{})
	template.Must(template.New("").Funcs(template.FuncMap{"d": func(i int) int { return 2 * i }}).Parse("{{.Hi \"x\"}} {{d .Age}}\n")).Execute(os.Stdout, U{"b", 4})
	w := &W{Writer: os.Stdout}
	bw := bufio.NewWriter(w)
	fmt.Fprintln(bw, "abc")
	bw.Flush()
	fmt.Println(w.n)
	ctx, c := context.WithCancel(C{context.Background()})
	go c()
	<-ctx.Done()
	fmt.Println(ctx.Value(1), ctx.Err())
	li := list.New()
	li.PushBack(1)
	fmt.Println(li.Front().Value, new(big.Int).Lsh(big.NewInt(1), 100), Abs(-1), Abs(-1.5))
	var b B = 1 < 2
	a := 1
	b = a > 0 && b
	b = a == 1
	fmt.Printf("%T %v\n", b, b)
	var zs [5]Z
	for i := range zs[1:] {
		fmt.Print(i)
	}
	ch := make(chan Z, 1)
	ch <- Z{}
	fmt.Println(<-ch, zs)
	var buf bytes.Buffer
	binary.Write(&buf, binary.BigEndian, struct {
		A uint16
		B [2]int8
	}{1, [2]int8{2, 3}})
	fmt.Println(buf.Bytes())
	fmt.Println(errors.Join(io.EOF, errors.New("x")), regexp.MustCompile("a+").ReplaceAllStringFunc("baab", strings.ToUpper))
	f := math.Sqrt
	g := (*strings.Builder).WriteString
	var sb strings.Builder
	g(&sb, "q")
	h := sb.String
	fmt.Println(f(4), h())
	fmt.Println(color.RGBAModel.Convert(gray(255)), cat("abc"), cat([]byte("de")))
	fmt.Println(swap(swap(two())))
	p, q := 1, 2
	for range 3 {
		p, q = swap(p, q)
	}
	fmt.Println(p, q)
	m := map[float64]int{}
	m[math.NaN()] = 1
	m[math.NaN()]++
	m[0] = 1
	m[math.Copysign(0, -1)]++
	fmt.Println(m, len(m))
	var c1 complex64 = 1 + 2i
	c1 *= c1
	c1 /= 0
	fmt.Println(c1, -c1, c1 == c1)
	var ap atomic.Pointer[U]
	fmt.Printf("%T\n", &ap)
	reflect.ValueOf(U{Name: "r"}).MethodByName("Hi").Call([]reflect.Value{reflect.ValueOf("z")})
	var pool = sync.Pool{New: func() any { return 3 }}
	var o sync.Once
	o.Do(func() { fmt.Println(pool.Get()) })
	pr, pw := io.Pipe()
	go func() { time.Sleep(120 * time.Millisecond); pw.Write([]byte("p")); pw.Close() }()
	d, _ := io.ReadAll(pr)
	fmt.Println(string(d))
	var i8 int8 = -128
	var m1 int8 = -1
	fmt.Println(i8/m1, i8%m1, uint8(i8)>>1, float32(0.1)+float32(p), string(rune(-1)), uint64(float64(1<<63)+float64(p)))
	mm := map[string][]int{}
	mm["a"] = append(mm["a"], 1)
	ms := map[int]func() int{1: func() int { return 5 }}
	mi := map[string]error{}
	mi["a"] = io.EOF
	mb := map[int]bool{1: true}
	if mb[1] && !mb[2] {
		fmt.Println(mm, ms[1](), mi["a"], mi["b"] == nil, ms[2] == nil)
	}
	var caps []int
	var s []int
	sink = &s
	for i := range 20 {
		s = append(s, i)
		caps = append(caps, cap(s))
	}
	fmt.Println(caps)
}

var sink any
