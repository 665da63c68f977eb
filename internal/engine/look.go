package engine

import "github.com/xrepl-go/xrepl/internal/exchange"

// Look calls look with a's value as a computed array. A partial array stays so, and combining it on the side counts as no traffic.
func (op *Op) Look(a *Array, look func(value *Array) error) error {
	if err := op.Eval(a); err != nil {
		return err
	}
	if a.base.partial == nil {
		return look(a)
	}
	value, err := op.combined(a, a.Form(), exchange.Glance)
	if err != nil {
		return err
	}
	defer op.Free(value)
	return look(value)
}
