package lanes

import (
	"sync"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/recent"
)

// Program is a compiled kernel. It refers to no part of the kernel, and so keeps no source alive.
type Program struct {
	proven, checked variant
	arrays          []array
	locals          []local
	scratch         bool
}

// variant is code, with the strips that have run it and are free.
type variant struct {
	*code
	idle sync.Pool
}

// array says what a kernel does with one.
type array struct {
	dtype kernel.DType
	gokernel.Use
}

type local struct{ size, length int }

var programs = recent.Map[string, *Program]{Size: kernel.KeptPrograms} // by Kernel.Key

// Compile returns a kernel's program, and whether this call has made it.
func Compile(k *gokernel.Kernel) (p *Program, fresh bool) {
	found, ok := programs.Load(k.Key())
	if !ok {
		found, ok = programs.LoadOrStore(k.Key(), compile(k))
	}
	return found, !ok
}

func compile(k *gokernel.Kernel) *Program {
	p := &Program{arrays: survey(k), scratch: k.Scratch != nil}
	for _, m := range k.Locals {
		p.locals = append(p.locals, local{m.DType.Size(), m.Len})
	}
	p.proven.code = p.emit(lower(k, false))
	if p.checked.code = p.proven.code; len(k.Checks) > 0 && k.Kind != gokernel.Map {
		p.checked.code = p.emit(lower(k, true))
	}
	return p
}

func survey(k *gokernel.Kernel) []array {
	if k.Kind == gokernel.Map {
		return []array{{k.ResultType(), gokernel.Use{Stored: true}}}
	}
	found := make([]array, len(k.Arrays))
	for i, m := range k.Arrays {
		found[i] = array{m.DType, k.Uses[i]}
	}
	return found
}

// Loops reports whether a thread may run for longer than its text.
func (p *Program) Loops() bool { return p.proven.loops }

// Cost guesses what a thread costs, where an addition costs 1.
func (p *Program) Cost() int {
	const laps = 64
	if p.Loops() {
		return laps * p.proven.cost
	}
	return p.proven.cost
}

// Width returns the number of lanes in which the program runs best. A step's own cost outweighs the misses of the nearest
// cache, so that is all of them, unless a thread has very many values.
func (p *Program) Width() int {
	const mostBytes = 1 << 20
	bytes := 1
	for _, size := range p.checked.sizes {
		bytes += size
	}
	for _, l := range p.locals {
		bytes += l.size * l.length
	}
	return max(64, min(maxLanes, mostBytes/bytes&^63))
}
