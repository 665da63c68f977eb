package xarray

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/tasks"
)

// Task is a function that runs once the tasks that it depends on have ended. Tasks that name the same
// elements run in the order of their Spawn calls, unless all only read; the others run side by side.
// A task that fails, or writes what it declared In, fails its dependents, which do not run.
// Data stays where a task left it. Code outside a task does not wait for it.
type Task tasks.Task

// TaskOption says what a task reads and writes, what it follows, where it runs, or what it is called.
type TaskOption tasks.Option

var scheduler tasks.Scheduler

// Spawn returns at once, and has f called on another goroutine when the task's turn comes. The
// prompt after each cell, and a script at its end, wait for all tasks; a compiled program must call WaitAll.
func Spawn(f func(t *Task), options ...TaskOption) *Task {
	var body func(*tasks.Task)
	if f != nil {
		body = func(t *tasks.Task) { f((*Task)(t)) }
	}
	inner := make([]tasks.Option, len(options))
	for i, option := range options {
		inner[i] = tasks.Option(option)
	}
	t, err := scheduler.Spawn(body, inner)
	check("Spawn", err)
	return (*Task)(t)
}

// In declares arrays or views that the task reads. A write to them fails it.
func In(arrays ...*Array) TaskOption { return declare(tasks.In, arrays) }

// Out declares arrays or views that the task writes. Their old values are not fetched, and what it
// leaves unwritten keeps them.
func Out(arrays ...*Array) TaskOption { return declare(tasks.Out, arrays) }

// InOut declares arrays or views that the task reads and writes.
func InOut(arrays ...*Array) TaskOption { return declare(tasks.InOut, arrays) }

func declare(access tasks.Access, arrays []*Array) TaskOption {
	inner := make([]*engine.Array, len(arrays))
	for i, a := range arrays {
		inner[i] = (*engine.Array)(a)
	}
	return TaskOption(tasks.Declare(access, inner))
}

// After makes the task wait for others, and fail if one of them does. Nil tasks are skipped.
func After(earlier ...*Task) TaskOption {
	inner := make([]*tasks.Task, len(earlier))
	for i, t := range earlier {
		inner[i] = (*tasks.Task)(t)
	}
	return TaskOption(tasks.After(inner))
}

// Named gives the task a name for errors, %tasks and the reasons of transfers.
func Named(name string) TaskOption { return TaskOption(tasks.Named(name)) }

// Place puts a task on devices. On one device, its In arrays are fetched and its written arrays acquired
// there before f runs; on several, blocks stay at home. Default: where most of its data lies when it starts.
func Place(devices ...int) TaskOption { return TaskOption(tasks.Place(devices)) }

func (t *Task) inner(name string) *tasks.Task {
	check(name, (*tasks.Task)(t).Check())
	return (*tasks.Task)(t)
}

// Devices returns the task's devices. If its data decides them, there are none until it starts.
func (t *Task) Devices() []int { return t.inner("Devices").Devices() }

// Local returns a view of a declared array, or of a view within one, whose operations run on the task's
// device. In a task on several devices they run at the array's homes.
func (t *Task) Local(a *Array) *Array {
	local, err := t.inner("Local").Local(a.inner("Local"))
	check("Local", err)
	return (*Array)(local)
}

// Wait waits for the task, and returns its failure or that which kept it from running. New tasks on
// its arrays then work again. Inside a task, a wait that could never end is an error.
func (t *Task) Wait() error {
	failed, refusal := t.inner("Wait").Wait()
	check("Wait", refusal)
	return failed
}

// String returns the task's name or number, and its state: `task "halo" (done)`.
func (t *Task) String() string { return t.inner("String").Describe() }

// WaitAll waits for all tasks, and returns the failures that no Wait or WaitAll has returned. Inside a
// task it waits for those that the task has spawned.
func WaitAll() error {
	failed, refusal := scheduler.WaitAll()
	check("WaitAll", refusal)
	return failed
}
