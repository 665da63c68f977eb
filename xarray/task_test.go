package xarray_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func idle(*xp.Task) {}

// hold spawns a task that ends when the function that it returns is called.
func hold(options ...xp.TaskOption) (task *xp.Task, release func()) {
	gate := make(chan struct{})
	return xp.Spawn(func(*xp.Task) { <-gate }, options...), func() { close(gate) }
}

func finish(t testing.TB) {
	t.Helper()
	if err := xp.WaitAll(); err != nil {
		t.Fatal(err)
	}
}

func TestTasksThatShareNoWrittenElementRunSideBySide(t *testing.T) {
	in, out, sum := xp.Ones(4), xp.Zeros(3000), xp.Zeros(4, xp.Replicated()).WithMode(xp.PartialSum)
	for name, declare := range map[string]func(i int) xp.TaskOption{
		"readers":       func(int) xp.TaskOption { return xp.In(in) },
		"lanes":         func(i int) xp.TaskOption { return xp.Out(out.Slice(xp.R(i, xp.End, 1000))) },
		"empty slices":  func(int) xp.TaskOption { return xp.InOut(out.Slice("5:5")) },
		"contributions": func(i int) xp.TaskOption { return xp.Out(sum.Block(i % 4).Slice(xp.R(i/4, i/4+1))) },
	} {
		t.Run(name, func(t *testing.T) {
			var all sync.WaitGroup
			all.Add(1000)
			for i := range 1000 {
				xp.Spawn(func(*xp.Task) { all.Done(); all.Wait() }, declare(i))
			}
			finish(t)
		})
	}
}

func TestDataFollowsTasksWithOrWithoutLocal(t *testing.T) {
	for _, local := range []bool{true, false} {
		a := xp.Zeros(4, xp.Int64, xp.On(0)).Eval()
		stats := xp.Measure(func() {
			for d := 1; d <= 3; d++ {
				xp.Spawn(func(task *xp.Task) {
					x := a
					if local {
						x = task.Local(a)
					}
					x.Set(x.Mul(10).Add(d))
				}, xp.InOut(a), xp.Place(d))
			}
			finish(t)
		})
		prints(t, "96 Modified Invalid [123 123 123 123]", stats.Moved, a.StateOn(3), a.StateOn(0), a.Ints())
	}
}

func TestOutIsNotFetchedAndKeepsWhatIsNotWritten(t *testing.T) {
	a := xp.Arange(8).Eval()
	stats := xp.Measure(func() {
		xp.Spawn(func(task *xp.Task) { task.Local(a).Slice("1:7:2").Set(-1) }, xp.Out(a), xp.Place(3))
		finish(t)
	})
	prints(t, "0 Modified [0 -1 2 -1 4 -1 6 7]", stats.Moved, a.Slice("1:7:2").StateOn(3), a.Ints())
}

func TestATaskHasAcquiredItsOutArraysWithoutFetchingThem(t *testing.T) {
	for name, a := range map[string]*xp.Array{
		"elsewhere": xp.Ones(4, xp.On(0)).Eval(), "pending": xp.Ones(4), "replicated": xp.Ones(4, xp.Replicated()).Eval(),
	} {
		var states []xp.State
		stats := xp.Measure(func() {
			xp.Spawn(func(*xp.Task) {
				states = []xp.State{a.StateOn(1), a.StateOn(0), a.Set(2).StateOn(1), a.Evict(1).StateOn(1)}
			}, xp.Out(a), xp.Place(1))
			finish(t)
		})
		prints(t, name+" [Modified Invalid Modified Invalid] 0 [2 2 2 2]", name, states, stats.Moved, a.Ints())
	}
}

func TestACollectiveInATaskWritesOnItsDevice(t *testing.T) {
	a, exchanged, shifted := xp.Arange(4), xp.Zeros(4, xp.Int64), xp.Zeros(4, xp.Int64)
	var returned bool
	xp.Spawn(func(*xp.Task) {
		returned = collective.AllToAllV(a, []int{3, 2, 1, 0}, exchanged) == exchanged &&
			collective.Shift(a, 1, collective.Into(shifted)) == shifted
	}, xp.In(a), xp.InOut(exchanged), xp.Out(shifted), xp.Place(1))
	finish(t)
	prints(t, "true Modified Modified [3 2 1 0] [3 0 1 2]", returned, exchanged.StateOn(1), shifted.StateOn(1), exchanged.Ints(), shifted.Ints())
}

func TestOfDevicesThatHoldAsMuchATaskPrefersTheHome(t *testing.T) {
	task := xp.Spawn(idle, xp.In(xp.Ones(4, xp.On(2)).Fetch(0).Fetch(3)))
	empty := xp.Spawn(idle, xp.In(xp.Ones(0, xp.On(3)), xp.Ones(4).Slice(":0")))
	finish(t)
	prints(t, "[2] [3]", task.Devices(), empty.Devices())
}

func TestArraysAreOnTheDeviceBeforeTheTaskRuns(t *testing.T) {
	pending, partial, both := xp.Arange(8).Add(1), xp.Ones(8, 2).Sum(0), xp.Ones(8)
	var states []xp.State
	xp.Spawn(func(task *xp.Task) {
		states = []xp.State{pending.StateOn(1), partial.StateOn(1), both.StateOn(1)}
		task.Local(both).Set(task.Local(pending).Mul(task.Local(partial).Slice(0)))
	}, xp.In(pending, partial), xp.InOut(both), xp.Place(1))
	finish(t)
	prints(t, "[Shared Shared Modified] [8 16 24 32 40 48 56 64]", states, both.Ints())
}

func TestTasksWriteContributions(t *testing.T) {
	sum := xp.Zeros(2, xp.Replicated()).WithMode(xp.PartialSum)
	for i := range 4 {
		part := sum.Block(i)
		xp.Spawn(func(task *xp.Task) { task.Local(part).Set(task.Local(part).Add(i + 1)) }, xp.InOut(part), xp.Place(i/2))
	}
	var total []int
	xp.Spawn(func(task *xp.Task) { total = task.Local(sum).Ints() }, xp.In(sum))
	finish(t)
	prints(t, "[10 10]", total)
}

func TestATaskGoesWhereMostOfItsDataLiesWhenItStarts(t *testing.T) {
	small, large := xp.Ones(4, xp.On(1)), xp.Ones(8, xp.On(2))
	_, release := hold(xp.Out(small), xp.Place(1))
	first := xp.Spawn(idle, xp.InOut(small), xp.In(large))
	xp.Spawn(idle, xp.InOut(large), xp.Place(3))
	second := xp.Spawn(idle, xp.In(large))
	bare, hosted := xp.Spawn(idle), xp.Spawn(idle, xp.In(xp.Ones(2, xp.On(xp.Host))))
	prints(t, "[]", second.Devices())
	release()
	finish(t)
	prints(t, "[2] [3] [0] [-1]", first.Devices(), second.Devices(), bare.Devices(), hosted.Devices())
}

func TestIndexingAndExchangesWorkInATask(t *testing.T) {
	for _, devices := range [][]int{{2}, {0, 1, 2, 3}} {
		a, index, taken, exchanged := xp.Arange(8).Mul(10), xp.Arange(7, -1, -1), xp.Zeros(8, xp.Int64), xp.Zeros(8, xp.Int64)
		xp.Spawn(func(task *xp.Task) {
			task.Local(taken).Set(task.Local(a).Take(task.Local(index))).Put([]int{0}, -1)
			collective.AllToAllV(task.Local(a), task.Local(index), task.Local(exchanged))
		}, xp.In(a, index), xp.Out(taken, exchanged), xp.Place(devices...))
		finish(t)
		prints(t, "[-1 60 50 40 30 20 10 0] [70 60 50 40 30 20 10 0]", taken.Ints(), exchanged.Ints())
		same(t, "block 0 stays at home", exchanged.Blocks()[0].State == xp.Modified, len(devices) > 1)
	}
}

func TestAWriteToWhatIsDeclaredInFailsTheTask(t *testing.T) {
	a := xp.Zeros(4)
	for name, write := range map[string]func(*xp.Task){
		"local":     func(task *xp.Task) { task.Local(a).Set(1) },
		"direct":    func(*xp.Task) { a.Slice("2:").Set(1) },
		"put":       func(*xp.Task) { a.Put([]int{1}, 1) },
		"mask":      func(*xp.Task) { a.SetWhere(a.Eq(0), 1) },
		"exchange":  func(*xp.Task) { collective.AllToAllV(xp.Ones(4), xp.Arange(4), a) },
		"recovered": func(task *xp.Task) { _ = xp.Try(func() { task.Local(a.Slice(0)).Set(1) }) },
		"goroutine": func(*xp.Task) {
			var group sync.WaitGroup
			group.Go(func() { _ = xp.Try(func() { a.Set(1) }) })
			group.Wait()
		},
	} {
		err := xp.Spawn(write, xp.In(a), xp.Out(a.Slice(3)), xp.Named(name)).Wait()
		says(t, err, fmt.Sprintf("task %q has declared these elements In", name))
		prints(t, "[0 0 0 0]", a.Ints())
	}
	xp.Spawn(func(task *xp.Task) { task.Local(a).Slice(3).Set(1) }, xp.In(a), xp.Out(a.Slice(3)))
	finish(t)
	prints(t, "[0 0 0 1]", a.Ints())
}

func TestAReaderDoesNotKeepOthersFromWriting(t *testing.T) {
	a := xp.Zeros(2)
	_, release := hold(xp.In(a))
	a.Set(1)
	release()
	finish(t)
	prints(t, "[1 1]", a.Ints())
}

func TestAFailureNamesItsTaskAndItsCause(t *testing.T) {
	own := errors.New("own")
	for want, f := range map[string]func(*xp.Task){
		`task "x" failed: panic: 7`:                     func(*xp.Task) { panic(7) },
		`task "x" failed: it called runtime.Goexit`:     func(*xp.Task) { runtime.Goexit() },
		`task "x" failed: Add: shapes [2] and [3]`:      func(*xp.Task) { xp.Ones(2).Add(xp.Ones(3)) },
		`task_test.go:`:                                 func(*xp.Task) { _ = []int{}[len(own.Error())] },
		`Local: task "x" has not declared this float64`: func(task *xp.Task) { task.Local(xp.Ones(2)) },
		`Wait: deadlock: task "x" waits for itself`:     func(task *xp.Task) { _ = task.Wait() },
	} {
		says(t, xp.Spawn(f, xp.Named("x")).Wait(), want)
	}
	same(t, "it wraps", errors.Is(xp.Spawn(func(*xp.Task) { panic(own) }).Wait(), own), true)
	finish(t)
}

func TestAFailureHoldsDependentsBackUntilItIsReported(t *testing.T) {
	a, b := xp.Zeros(2), xp.Zeros(2)
	add := func(*xp.Task) { b.Set(b.Add(1)) }
	_, release := hold(xp.In(b))
	bad := xp.Spawn(func(*xp.Task) { panic("bad") }, xp.Out(a), xp.Named("bad"))
	for !strings.Contains(bad.String(), "failed") {
		runtime.Gosched()
	}
	skipped := xp.Spawn(add, xp.In(a), xp.InOut(b), xp.Named("skipped"))
	says(t, bad.Wait(), "bad")
	xp.Spawn(add, xp.In(a), xp.InOut(b))
	release()
	finish(t)
	says(t, skipped.Wait(), `task "skipped" did not run, since task "bad" failed: panic: bad`)
	prints(t, "[1 1]", b.Ints())

	xp.Spawn(add, xp.After(nil, bad), xp.Named("late"))
	says(t, xp.WaitAll(), `task "late" did not run, since task "bad" failed`)
	prints(t, "<nil> [1 1]", xp.WaitAll(), b.Ints())
}

func TestWaitAllListsAFewFailuresAndCountsTheRest(t *testing.T) {
	for i := range 8 {
		xp.Spawn(idle, xp.After(xp.Spawn(func(*xp.Task) { panic(i) }, xp.Named(fmt.Sprint(i)))))
	}
	says(t, xp.WaitAll(), "task \"4\" failed: panic: 4; 1 task that depends on it did not run\nand 3 more")
	finish(t)
}

func TestATaskThatFindsNoRoomFails(t *testing.T) {
	on(t, 4, 1<<20)
	a := xp.Ones(1 << 18).Eval()
	says(t, xp.Spawn(idle, xp.In(a), xp.Place(1), xp.Named("big")).Wait(), `task "big" failed: bringing the float64[262144] of In: out of memory`)
	prints(t, "262144", a.Sum().Int())
}

func TestTasksSpawnAndWaitForTasks(t *testing.T) {
	var fibonacci func(n int) int
	fibonacci = func(n int) (sum int) {
		if n < 2 {
			return n
		}
		var x, y int
		first := xp.Spawn(func(*xp.Task) { x = fibonacci(n - 1) })
		xp.Spawn(func(*xp.Task) { y = fibonacci(n - 2) })
		if err := errors.Join(first.Wait(), xp.WaitAll()); err != nil {
			panic(err)
		}
		return x + y
	}
	prints(t, "144", fibonacci(12))

	var inner error
	xp.Spawn(func(*xp.Task) { xp.Spawn(func(*xp.Task) { panic("child") }); inner = xp.WaitAll() })
	finish(t)
	says(t, inner, "child")
}

func TestAWaitThatCouldNeverEndIsAnError(t *testing.T) {
	a := xp.Zeros(2)
	xp.Spawn(func(*xp.Task) { _ = xp.Spawn(idle, xp.In(a), xp.Named("child")).Wait() }, xp.Out(a), xp.Named("parent"))
	says(t, xp.WaitAll(), `deadlock: task "parent" waits for task "child", which cannot end before it does`)

	other := make(chan *xp.Task)
	first := xp.Spawn(func(*xp.Task) { _ = (<-other).Wait() })
	second := xp.Spawn(func(*xp.Task) { _ = first.Wait() })
	other <- second
	says(t, errors.Join(first.Wait(), second.Wait()), "deadlock")
}

func TestSpawnRefusesBadOptions(t *testing.T) {
	refuses(t, func() { xp.Spawn(nil) }, "Spawn: the function is nil")
	refuses(t, func() { _ = (*xp.Task)(nil).Wait() }, "Wait: the task is nil")
	a := xp.Zeros(2)
	for want, options := range map[string][]xp.TaskOption{
		"argument 2 of Out is a nil array": {xp.Out(a, nil)},
		"there is no device 4":             {xp.Out(a), xp.Place(0, 4)},
		"device 1 is given to Place twice": {xp.Place(1, 1)},
		"no device is given":               {xp.Place()},
		"two of Place":                     {xp.Place(0), xp.Place(1)},
		"does not come from Spawn":         {xp.After(new(xp.Task))},
	} {
		refuses(t, func() { xp.Spawn(func(*xp.Task) { t.Error("it ran") }, options...) }, "Spawn", want)
	}
	says(t, xp.Spawn(func(task *xp.Task) { task.Local(a) }, xp.In(a.Slice(0)), xp.TaskOption{}).Wait(), "only a part")
}

func TestATaskThatHasEndedKeepsNoArray(t *testing.T) {
	xp.Collect()
	before := xp.Memory(0).InUse
	spawn := func(f func(*xp.Array), options ...xp.TaskOption) *xp.Task {
		a := xp.Ones(1<<16, xp.On(0)).Eval()
		return xp.Spawn(func(*xp.Task) { f(a) }, append(options, xp.InOut(a))...)
	}
	failed := spawn(func(*xp.Array) { panic("bad") })
	kept := []*xp.Task{failed, spawn(func(a *xp.Array) { a.Set(2) }), spawn(func(*xp.Array) {}, xp.After(failed))}
	says(t, xp.WaitAll(), "bad")
	for try := 0; try < 100 && xp.Memory(0).InUse > before; try++ { // a goroutine ends just after its task
		xp.Collect()
	}
	same(t, "bytes kept", max(xp.Memory(0).InUse-before, 0), 0)
	runtime.KeepAlive(kept)
}
