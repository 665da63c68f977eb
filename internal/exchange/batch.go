package exchange

import (
	"cmp"
	"math/bits"

	"github.com/xrepl-go/xrepl/internal/device"
)

// Batch is work that is ready to be queued. After its first failure it ignores what it is given,
// and hands out leases without a buffer, so a builder needs to look only at what Flush returns.
type Batch struct {
	fabric   *Fabric
	commands []func() error
	arrivals []func()        // run when the devices in awaited have caught up
	awaited  map[int]bool    // devices that use Go memory
	results  []*device.Lease // which outlive it, if it is kept
	scratch  []*device.Lease
	err      error
	frugal   bool // it relays without scratch, if slowly
	cramped  bool // it failed for want of scratch for packing
	overlap  overlap
	outcome

	// Each launch has launchNext as its command, which spares it a closure.
	launches   []launch
	launched   int
	launchNext func() error
}

type launch struct {
	*device.Launch
	on       int
	counted  bool     // it is one of Stats.Kernels
	carries  bool     // it only serves a move, which has its own entries in a journal
	forked   bool     // it runs beside later work
	beside   int      // how many steps of transfers that work has
	combines *Purpose // of the step whose transfers it takes in, or nil
}

// Begin returns an empty batch. It ends with Close, after which Restart makes it empty again.
func (f *Fabric) Begin() *Batch {
	b := &Batch{fabric: f}
	b.launchNext = b.launch
	return b
}

// Restart empties a closed batch. A frugal one does without packing where it can.
// That is the last resort, since each run of memory then takes a copy of its own.
func (b *Batch) Restart(frugal bool) { b.err, b.frugal, b.cramped = nil, frugal, false }

// Doom makes the next Flush fail, once it has queued its work. A plan on dry devices so counts all that comes before it needs values.
func (b *Batch) Doom(err error) { b.arrivals = append(b.arrivals, func() { b.err = err }) }

// Cramped reports whether a frugal batch may succeed where b failed.
func (b *Batch) Cramped() bool { return b.cramped && !b.frugal }

// Lease returns a buffer that outlives the batch, unless that fails. Zero bytes get no buffer.
func (b *Batch) Lease(on int, bytes int64) *device.Lease {
	lease := b.LeaseAside(on, bytes)
	b.Writes(lease, nil)
	return lease
}

// LeaseAside is Lease for a buffer that is filled, and confirmed, before the batch ends. No later failure spoils it.
func (b *Batch) LeaseAside(on int, bytes int64) *device.Lease {
	lease := b.lease(on, bytes)
	b.results = append(b.results, lease)
	return lease
}

// Scratch returns a buffer that lasts until the batch is closed.
func (b *Batch) Scratch(on int, bytes int64) *device.Lease {
	return b.exactScratch(on, sizeClass(bytes))
}

// sizeClass rounds bytes up. Sizes that depend on data differ a little from call to call; classes let
// the buffers be used again.
func sizeClass(bytes int64) int64 {
	class := int64(1) << max(0, bits.Len64(uint64(bytes))-5)
	return (bytes + class - 1) / class * class
}

func (b *Batch) exactScratch(on int, bytes int64) *device.Lease {
	lease := b.lease(on, bytes)
	b.scratch = append(b.scratch, lease)
	return lease
}

func (b *Batch) lease(on int, bytes int64) *device.Lease {
	if b.err == nil && bytes > 0 {
		b.err = b.fabric.Gone(on)
	}
	if b.err == nil && bytes > 0 {
		lease, err := b.fabric.Budget.Lease(on, bytes)
		if b.err = err; err == nil {
			return lease
		}
	}
	return &device.Lease{Device: on}
}

// Launch adds a kernel. The ledger counts only those that compute something for the user.
func (b *Batch) Launch(on int, l *device.Launch, counted bool) {
	b.add(launch{Launch: l, on: on, counted: counted})
}

func (b *Batch) add(l launch) {
	if len(l.Boxes) == 0 || b.err != nil {
		return
	}
	b.compiled(b.fabric.Device(l.on).Compile(l.Launch))
	b.launches, b.commands = append(b.launches, l), append(b.commands, b.launchNext)
}

func (b *Batch) launch() error {
	l := b.launches[b.launched]
	b.launched++
	for i := range l.Boxes {
		b.fabric.queued(l.on, launchWork+float64(l.Boxes[i].Points())*float64(len(l.Program.Nodes)))
	}
	if d := b.fabric.Device(l.on); l.forked {
		d.Fork(l.Launch)
	} else {
		d.Launch(l.Launch)
	}
	if l.counted {
		b.fabric.ledger.worked(1, 0)
	}
	if ledger := b.fabric.ledger; ledger.journals() && !l.carries {
		e := demandOf(l.Launch)
		if e.Device, e.Counted, e.Beside = l.on, l.counted, l.beside; l.combines != nil {
			e.Purpose, e.Step = *l.combines, ledger.step
		}
		ledger.note(e)
	}
	return nil
}

// Call adds a routine.
func (b *Batch) Call(on int, r device.Routine) {
	if b.err != nil {
		return
	}
	d := b.fabric.Device(on)
	bytes, compiled, err := d.Prepare(r)
	b.compiled(compiled, err)
	scratch := b.Scratch(on, bytes)
	b.queue(func() {
		d.Call(r, scratch.Buffer)
		if b.fabric.ledger.worked(1, 0); b.fabric.ledger.journals() {
			e := demandOfRoutine(r)
			e.Device, e.Counted = on, true
			b.fabric.ledger.note(e)
		}
	})
}

func (b *Batch) compiled(kernels int, err error) {
	if kernels > 0 {
		b.fabric.ledger.worked(0, kernels)
	}
	b.err = err
}

func (b *Batch) queue(command func()) {
	b.commands = append(b.commands, func() error { command(); return nil })
}

// Flush queues the work that has been added, unless some of it could not be readied.
// It waits only for the devices that upload or download.
func (b *Batch) Flush() error {
	b.began = b.err == nil && len(b.commands) > 0
	for i := 0; i < len(b.commands) && b.err == nil; i++ {
		b.err = b.commands[i]()
	}
	b.cut = b.began && b.err != nil
	if b.awaited != nil {
		b.fabric.Budget.Anticipate()
	}
	for id := range b.awaited {
		d := b.fabric.Device(id)
		b.err = cmp.Or(b.err, d.Finish(d.Record()))
	}
	for i := 0; i < len(b.arrivals) && b.err == nil; i++ {
		b.arrivals[i]()
	}
	b.forget()
	return b.err
}

// forget drops the work, and keeps the memory of its lists.
func (b *Batch) forget() {
	b.commands, b.launches, b.launched = emptied(b.commands), emptied(b.launches), 0
	b.arrivals, b.awaited = nil, nil
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// Phase queues the work that add adds, and releases its scratch, which later work can then use again.
func (b *Batch) Phase(add func()) {
	earlier := len(b.scratch)
	if add(); b.Flush() == nil {
		for _, lease := range b.scratch[earlier:] {
			b.fabric.Budget.Release(lease)
		}
		clear(b.scratch[earlier:])
		b.scratch = b.scratch[:earlier]
	}
}

// Close releases the scratch, and the other leases too unless they are to be kept.
func (b *Batch) Close(keep bool) {
	if b.conclude(keep); !keep {
		b.scratch = append(b.scratch, b.results...)
	}
	for _, lease := range b.scratch {
		b.fabric.Budget.Release(lease)
	}
	b.scratch, b.results = emptied(b.scratch), emptied(b.results)
	b.forget()
}
