package vector

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/simd"
)

// Stream copies bytes past the caches, which saves reading the lines that it overwrites. The two must not overlap.
// Other cores may not see the bytes before Fence.
func Stream(dst, src []byte) {
	head := int(-uintptr(unsafe.Pointer(unsafe.SliceData(dst))) % cores.LineBytes)
	if lines := (len(src) - head) &^ (cores.LineBytes - 1); lines > 0 && simd.Active() >= simd.AVX2 {
		copy(dst, src[:head])
		streamAVX2(&dst[head:][:lines][0], &src[head], lines)
		dst, src = dst[head+lines:], src[head+lines:]
	}
	copy(dst, src)
}

// Fence completes the goroutine's calls of Stream.
func Fence() {
	if simd.Active() >= simd.AVX2 {
		fenceAVX2()
	}
}

// Count writes first, first+step, and so on.
func Count(dst []int, first, step int) {
	done := 0
	if len(dst) >= 16 && simd.Active() >= simd.AVX2 {
		done = len(dst) &^ 3
		countAVX2((*byte)(unsafe.Pointer(&dst[0])), done, &[4]int{first, first + step, first + 2*step, first + 3*step}, 4*step)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = first + i*step
	}
}

// Transpose copies the first rows and columns of a matrix to its transpose, and returns how many of each.
// It leaves the last few, and all where it has no routine. The pitches are in elements, which have size bytes.
func Transpose(dst, src unsafe.Pointer, dstPitch, srcPitch, rows, columns, size int) (doneRows, doneColumns int) {
	if size != 4 && size != 8 || simd.Active() < simd.AVX2 {
		return 0, 0
	}
	turn, band := transpose32AVX2, 32/size
	if size == 8 {
		turn = transpose64AVX2
	}
	rows, columns = rows&^(band-1), columns&^(band/2-1)
	for row := 0; row < rows && columns > 0; row += band {
		to, from := unsafe.Add(dst, row*size), unsafe.Add(src, row*srcPitch*size)
		turn((*byte)(to), (*byte)(from), dstPitch*size, srcPitch*size, columns, band*srcPitch*size)
	}
	return rows, columns
}

// Gather reads the elements at positions[i] + indices[i]·pitch, or zero where an index is not below the limit,
// and prefetches those to come. It reports whether it has a routine for them.
func Gather(dst, buffer unsafe.Pointer, indices, positions []int, pitch int, limit uint, size int) bool {
	const fewest = 32 // gen's lookahead
	if size != 4 && size != 8 || len(indices) < fewest || simd.Active() < simd.AVX2 {
		return false
	}
	gather := gather32AVX2
	if size == 8 {
		gather = gather64AVX2
	}
	gather((*byte)(dst), (*byte)(buffer), &indices[0], &positions[:len(indices)][0], len(indices), pitch, limit)
	return true
}
