package simd

import (
	"iter"
	"runtime"
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

// Level is an instruction set. Each includes the ones before it.
type Level int32

// The levels.
const (
	Portable Level = iota
	AVX2           // with FMA, F16C, BMI1, BMI2 and POPCNT
	AVX512         // F, DQ, BW and VL

	NumLevels
)

// String returns the instruction set's usual name.
func (l Level) String() string { return [...]string{"portable", "AVX2", "AVX-512"}[l] }

// assembled is false on 386, whose processors may have the instructions too.
const assembled = runtime.GOARCH == "amd64"

var (
	best    = detect()
	lowered atomic.Int32 // how far Active lies below best
)

func detect() Level {
	switch x := &cpu.X86; {
	case !assembled || !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return Portable
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512BW || !x.HasAVX512VL:
		return AVX2
	default:
		return AVX512
	}
}

// Active returns the level to use: the best that the processor has, except under EachLevel.
func Active() Level { return best - Level(lowered.Load()) }

// EachLevel makes each level that the processor has the active one in turn, for the whole process.
// It is for tests, which must not run in parallel with others, and must wait for their devices in each turn.
func EachLevel() iter.Seq[Level] {
	return func(yield func(Level) bool) {
		defer lowered.Store(lowered.Load())
		for level := range best + 1 {
			if lowered.Store(int32(best - level)); !yield(level) {
				return
			}
		}
	}
}
