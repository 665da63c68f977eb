package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

const (
	maxManifestBytes = 64 << 20
	// maxBroadcastBytes bounds the copy for NumPy of a view that is larger than its storage.
	maxBroadcastBytes = 64 << 20
)

// ErrUnreadable marks the failure of a Write that one of the arrays has caused. Prober tells which.
var ErrUnreadable = errors.New("an array cannot be read")

var errDry = errors.New("dry devices hold no values; use --devices cpu or gpu for checkpoints")

// Prober returns a function that says why Write cannot read an array. It reads each storage once.
func Prober(ctx context.Context) func(*engine.Array) error {
	failures := map[int]error{}
	read := func(a *engine.Array) error {
		return engine.Do("%checkpoint", func(op *engine.Op) error {
			return op.Stream(a, exchange.Glance, nil, func(int, []byte) error { return ctx.Err() })
		})
	}
	return func(a *engine.Array) error {
		if err := a.Check(); err != nil {
			return err
		}
		if a.Footprint().Part != 0 {
			return read(a)
		}
		key := a.Footprint().Base
		if _, known := failures[key]; !known {
			failures[key] = read(a.Base())
		}
		return failures[key]
	}
}

// Replaceable reports whether writing to a path would destroy nothing but a checkpoint.
func Replaceable(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return true // Write refuses what is no file
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return hasSignature(file)
}

// Write replaces a file by a checkpoint, which has the state of the random stream too.
func Write(ctx context.Context, path string, c *Contents) error {
	d := &draft{manifest: manifest{Version: version, Program: c.Program, Storages: []storage{}}, storages: map[int]int{}}
	stream := engine.RandomStream()
	stream.Lock()
	defer stream.Unlock()
	d.Random = random{stream.Seed, stream.Calls}
	return engine.Do("%checkpoint", func(op *engine.Op) error {
		if op.Dry() {
			return errDry
		}
		if err := d.describe(op, c); err != nil {
			return fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
		size := int64(len(c.Values))
		for _, m := range d.members {
			size += m.array.Bytes()
		}
		return arrayfile.SaveContainer(path, size, func(file io.Writer) error { return d.write(op, newArchiveWriter(ctx, file), c.Values) })
	})
}

// A draft is a manifest, and the arrays that are to follow it.
type draft struct {
	manifest
	members  []member
	storages map[int]int // by the engine's numbers
}

type member struct {
	name  string
	array *engine.Array
}

func (d *draft) write(op *engine.Op, w *archiveWriter, values []byte) error {
	text, err := json.Marshal(d.manifest)
	if err != nil {
		return err
	}
	if len(text) > maxManifestBytes {
		return fmt.Errorf("the code and the list of arrays take %s, and the limit is %s", bytesize.Format(int64(len(text))), bytesize.Format(maxManifestBytes))
	}
	if _, err := w.begin(manifestMember, text); err != nil {
		return err
	}
	if _, err := w.begin(valuesMember, values); err != nil {
		return err
	}
	for _, m := range d.members {
		if err := w.writeArray(op, m.name, m.array); w.err != nil {
			return w.err
		} else if err != nil {
			return fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
	}
	return w.finish()
}

func (d *draft) describe(op *engine.Op, c *Contents) error {
	for _, a := range c.Arrays { // all come first, since making room for one may change the mode of another
		if err := op.Eval(a); err != nil {
			return err
		}
	}
	// A storage is the member of the first name that shows it as it is. Other names get copies.
	for _, title := range slices.Sorted(maps.Keys(c.Titles)) {
		a := c.Titles[title]
		if _, added := d.storages[a.Footprint().Base]; !added && a.Footprint().Part == 0 && a.SameView(a.Base()) {
			d.storageOf(op, a, title, title+".npy")
		} else if a.Bytes() <= max(a.Base().Bytes(), maxBroadcastBytes) {
			d.members = append(d.members, member{title + ".npy", a})
		}
	}
	labels := map[*engine.Array]string{}
	for _, title := range slices.Backward(slices.Sorted(maps.Keys(c.Titles))) {
		labels[c.Titles[title]] = title
	}
	d.Arrays = make([]array, len(c.Arrays))
	for i, a := range c.Arrays {
		if why := a.Aspect().Refusal; why != nil {
			d.Arrays[i].ReadOnly = why.Error()
		}
		if a.Footprint().Part == 0 {
			d.Arrays[i].view = viewOf(d.storageOf(op, a, labels[a], ""), a.Aspect())
		} else {
			d.Arrays[i].view = viewOf(d.addStorage(op, a, labels[a], ""), engine.Aspect{View: plan.Identity(a.Shape())})
		}
	}
	for i, a := range c.Arrays {
		if whole, saved := d.storages[a.Footprint().Base]; saved && a.Footprint().Part != 0 {
			aspect := a.Aspect()
			aspect.Block = a.Footprint().Part
			d.Arrays[i].Contribution = new(viewOf(whole, aspect))
		}
	}
	return nil
}

// storageOf returns the number of an array's storage, which it adds if it is new.
func (d *draft) storageOf(op *engine.Op, a *engine.Array, label, name string) int {
	key := a.Footprint().Base
	if _, added := d.storages[key]; !added {
		d.storages[key] = d.addStorage(op, a.Base(), label, name)
	}
	return d.storages[key]
}

// addStorage adds the elements that an array shows. The label and the member's name may be empty.
func (d *draft) addStorage(op *engine.Op, a *engine.Array, label, name string) int {
	number := len(d.Storages)
	if name == "" {
		name = fmt.Sprintf("xrepl/%d.npy", number)
	}
	s := storage{
		Label: label, Member: name, DType: a.DType().String(), Shape: a.Shape(),
		Layout: layoutOf(op.Layout(a)), Devices: op.NumDevices(), Mode: modeNames[op.Mode(a)],
	}
	d.members = append(d.members, member{name, a})
	if op.Mode(a) != engine.Replica {
		s.Contributions = &contributions{}
		for i := range a.Homes() {
			own, _ := op.Block(a, i) // which exists
			m := member{fmt.Sprintf("xrepl/%d-%d.npy", number, i), own}
			s.Contributions.DType, s.Contributions.Members = own.DType().String(), append(s.Contributions.Members, m.name)
			d.members = append(d.members, m)
		}
	}
	d.Storages = append(d.Storages, s)
	return number
}
