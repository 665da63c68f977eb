package gokernel

import "sync"

// bare is the key of Bare's result among those derived from a kernel.
type bare struct{}

// Bare returns the kernel without its lines, which hold the syntax tree and the types of all the code around the function.
// It has the same Key, and lets that code be collected while a program or another process keeps the kernel.
func (k *Kernel) Bare() *Kernel {
	known, ok := k.derived.Load(bare{})
	if !ok {
		stripped, r := *k, newRewriter(func(e Expr) Expr { return e }, func(s Stmt) Stmt { return s })
		stripped.Body, stripped.derived = r.statements(k.Body), new(sync.Map)
		known, _ = k.derived.LoadOrStore(bare{}, &stripped)
	}
	return known.(*Kernel)
}
