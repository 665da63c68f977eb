package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

const maxManifestBytes = 64 << 20

// ErrUnreadable marks the failure of a Write that one of the arrays has caused. Prober tells which.
var ErrUnreadable = errors.New("an array cannot be read")

var errDry = errors.New("dry devices hold no values; use --devices cpu or gpu for checkpoints")

// Usable returns why an array is none, or is a contribution that has been combined. It reads nothing.
func Usable(a *engine.Array) error {
	if err := a.Check(); err != nil || a.Footprint().Part == 0 {
		return err
	}
	return a.Eval()
}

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
		if key := a.Footprint().Base; a.Footprint().Part == 0 {
			if _, known := failures[key]; !known {
				failures[key] = read(a.Base())
			}
			if failures[key] == nil {
				return nil
			}
		}
		return read(a)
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
