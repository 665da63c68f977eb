package cpu

import (
	"math/bits"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// keepLastWords leaves a third of the hash table empty.
func keepLastWords(n int) int { return n + n/2 + 1 }

func (d *cpuDevice) keepLast(r device.KeepLast, scratch device.Buffer) error {
	if r.KeyType == kernel.Int32 {
		return keepLast[int32](&d.memory, r, scratch)
	}
	return keepLast[int64](&d.memory, r, scratch)
}

// keepLast goes through the keys backwards, and remembers those seen: in a bitmap if they are small enough for one.
func keepLast[Key int32 | int64](m *memory, r device.KeepLast, scratch device.Buffer) error {
	args := arguments{memory: m}
	keys, words := typed[Key](&args, r.Keys, r.KeyType, 0, r.N), typed[uint64](&args, scratch, kernel.Uint64, 0, keepLastWords(r.N))
	if args.err != nil {
		return args.err
	}
	insert := insertHashed
	if last := int(slices.Max(keys) / 64); last < len(words) {
		insert, words = insertBit, words[:last+1]
	}
	clear(words)
	for i, key := range slices.Backward(keys) {
		if !insert(words, uint64(key)) {
			keys[i] = -1
		}
	}
	return nil
}

func insertBit(bitmap []uint64, key uint64) (fresh bool) {
	fresh = bitmap[key/64]>>(key%64)&1 == 0
	bitmap[key/64] |= 1 << (key % 64)
	return fresh
}

// insertHashed probes linearly. The table holds each key plus one, so that zero is an empty slot.
func insertHashed(table []uint64, key uint64) (fresh bool) {
	const golden = 0x9E3779B97F4A7C15
	mixed := key * golden
	slot, _ := bits.Mul64((mixed^mixed>>32)*golden, uint64(len(table)))
	for table[slot] != 0 && table[slot] != key+1 {
		if slot++; slot == uint64(len(table)) {
			slot = 0
		}
	}
	fresh = table[slot] == 0
	table[slot] = key + 1
	return fresh
}
