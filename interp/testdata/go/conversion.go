// Conversions between numbers, texts, slices, arrays and named types.
package main

import (
	"encoding/binary"
	"fmt"
)

type (
	letter byte
	point  struct{ x, y int }
	tagged struct {
		x int `tag:"x"`
		y int
	}
)

func add[S string | []byte](buffer []byte, s S) []byte { return append(buffer, s...) }

func main() {
	f, n, big := -2.7, 300, int64(1<<62+1<<38+1)
	fmt.Println(int(f), uint8(n), int8(n), float32(f), float32(big), string(rune(n)), uint32(int32(-n)))
	s := "héllo"
	fmt.Println([]byte(s), []rune(s), []letter(s), string([]rune(s)[1:]), string([]letter{104, 105}))
	v := []int{1, 2, 3}
	p, a := (*[2]int)(v), [2]int(v)
	v[0] = 9
	fmt.Printf("%v %v %#v %s\n", *p, a, tagged(point{1, 2}), add(add(nil, "a"), []byte("b")))
	fmt.Println(binary.LittleEndian.Uint16([]byte{1, 2}), binary.BigEndian)
}
