package lower

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) makeChan(i *ssa.MakeChan) {
	t := f.types.Type(i.Type())
	f.compute(i, func(in []reflect.Value) reflect.Value {
		size := integer(in[0])
		if size < 0 || tooLarge(t, size) {
			panic(run.Fault("makechan: size out of range"))
		}
		needRoom(t.Elem().Size(), size)
		return reinterpret(reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), size), t)
	}, f.value(i.Size))
}

func (f *function) send(i *ssa.Send) {
	f.perform(func(in []reflect.Value) {
		if !in[1].TrySend(in[2]) {
			run.FrameOf(in[0]).Select(reflect.SelectCase{Dir: reflect.SelectSend, Chan: in[1], Send: in[2]})
		}
	}, frame, f.value(i.Chan), f.value(i.X))
}

func (f *function) receive(i *ssa.UnOp) {
	results := f.results(i)
	out := typesOf(results)
	f.helper(results, func(in []reflect.Value) []reflect.Value {
		received, ok := in[1].TryRecv()
		if !received.IsValid() {
			_, received, ok = run.FrameOf(in[0]).Select(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: in[1]})
		}
		return withOK(out, received, ok)
	}, frame, f.value(i.X))
}

// selectCase yields the case chosen (-1 for default), whether it received, and a value for each receive.
func (f *function) selectCase(i *ssa.Select) {
	args := []operand{frame}
	var sends []bool
	for _, state := range i.States {
		sends = append(sends, state.Dir == types.SendOnly)
		if args = append(args, f.value(state.Chan)); state.Send != nil {
			args = append(args, f.value(state.Send))
		}
	}
	blocking := i.Blocking
	f.helper(f.results(i), func(in []reflect.Value) []reflect.Value {
		cases := selectCases(sends, in[1:])
		if !blocking {
			cases = append(cases, reflect.SelectCase{Dir: reflect.SelectDefault})
		}
		chosen, received, ok := run.FrameOf(in[0]).Select(cases...)
		if chosen == len(sends) {
			chosen = -1
		}
		out := values(reflect.ValueOf(chosen), reflect.ValueOf(ok))
		for n, c := range cases {
			if c.Dir == reflect.SelectRecv && n == chosen {
				out = append(out, received)
			} else if c.Dir == reflect.SelectRecv {
				out = append(out, reflect.Zero(c.Chan.Type().Elem()))
			}
		}
		return out
	}, args...)
}

func selectCases(sends []bool, in []reflect.Value) []reflect.SelectCase {
	var cases []reflect.SelectCase
	for _, send := range sends {
		c := reflect.SelectCase{Dir: reflect.SelectRecv, Chan: in[0]}
		if in = in[1:]; send {
			c.Dir, c.Send, in = reflect.SelectSend, in[0], in[1:]
		}
		cases = append(cases, c)
	}
	return cases
}
