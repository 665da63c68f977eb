package checkpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/engine"
)

// Loaded is a checkpoint whose arrays lie on the devices. Nothing else has changed yet.
type Loaded struct {
	Contents
	Changes []string // that the devices have forced on the arrays, each a line for the user

	random random
	bases  []*engine.Array
}

// Read loads a checkpoint. Unless it fails, the caller must Commit or Discard the result.
func Read(ctx context.Context, path string) (*Loaded, error) {
	l := &Loaded{}
	err := arrayfile.LoadContainer(path, 2, func(file *io.SectionReader) error {
		members, err := openArchive(ctx, file)
		if err != nil {
			return err
		}
		m, err := members.manifest()
		if err != nil {
			return err
		}
		l.Program, l.random = m.Program, m.Random
		if l.Values, err = members.bytes(valuesMember, file.Size()); err != nil {
			return err
		}
		return engine.Do("%restore", func(op *engine.Op) error { return (&loader{l, op, members, map[int]bool{}}).load(m) })
	})
	if err == nil {
		err = l.await()
	}
	if err != nil {
		l.Discard()
		return nil, err
	}
	return l, nil
}

// await returns the failure of any work that is still queued for the arrays.
func (l *Loaded) await() error {
	err := engine.Sync()
	for _, base := range l.bases {
		err = cmp.Or(err, base.Eval())
	}
	return err
}

// Commit puts the random stream where it was.
func (l *Loaded) Commit() {
	stream := engine.RandomStream()
	stream.Lock()
	defer stream.Unlock()
	stream.Seed, stream.Calls = l.random.Seed, l.random.Calls
}

// Discard frees the arrays.
func (l *Loaded) Discard() {
	if l.bases == nil {
		return
	}
	_ = engine.Do("%restore", func(op *engine.Op) error { // the devices are open, so it cannot fail
		for _, base := range l.bases {
			op.Free(base)
		}
		return nil
	})
}

func (a archive) bytes(name string, limit int64) (data []byte, err error) {
	err = a.read(name, func(member io.Reader, size int64) error {
		if size > limit {
			return damaged("member %q has %s, and the limit is %s", name, bytesize.Format(size), bytesize.Format(limit))
		}
		data = make([]byte, size)
		_, err := io.ReadFull(member, data)
		return err
	})
	return data, err
}

func (a archive) manifest() (*manifest, error) {
	text, err := a.bytes(manifestMember, maxManifestBytes)
	if err != nil {
		return nil, err
	}
	var m manifest
	switch err := json.Unmarshal(text, &m); {
	case m.Version > version: // Unmarshal goes on past the fields that do not fit
		return nil, fmt.Errorf("it has version %d of the format, and this xrepl reads up to %d; install a newer xrepl", m.Version, version)
	case err != nil:
		return nil, damaged("its manifest: %w", err)
	case m.Version < 1:
		return nil, damaged("its manifest has no version")
	}
	return &m, nil
}

// loader puts a file's arrays on the devices.
type loader struct {
	*Loaded
	op      *engine.Op
	members archive
	kept    map[int]bool // the storages that have their own contributions again
}

func (l *loader) load(m *manifest) error {
	if l.op.Dry() {
		return errDry
	}
	for _, s := range m.Storages {
		base, err := l.storage(s)
		if err != nil {
			return err
		}
		l.bases = append(l.bases, base)
	}
	for _, stored := range m.Arrays {
		a, err := l.array(m, stored)
		if err != nil {
			return err
		}
		l.Arrays = append(l.Arrays, a)
	}
	return nil
}

func (l *loader) array(m *manifest, stored array) (*engine.Array, error) {
	if stored.Storage < 0 || stored.Storage >= len(l.bases) {
		return nil, damaged("there is no storage %d", stored.Storage)
	}
	if v := stored.Contribution; v != nil && l.kept[v.Storage] && l.op.Mode(l.bases[v.Storage]) != engine.Replica {
		own, err := l.op.Block(l.bases[v.Storage], orElse(v.Block, 0))
		if err != nil {
			return nil, damaged("%w", err)
		}
		v.Block = new(0) // a contribution has no other
		a, err := v.of(own.Base(), stored.ReadOnly, l.op.NumDevices())
		if err == nil && a.Aspect().Block == 0 {
			return nil, damaged("a view reaches outside its contribution")
		}
		return a, err
	} else if v != nil {
		l.note(m.Storages[stored.Storage], "it was a view of a contribution, and is now a copy of it")
	}
	return stored.of(l.bases[stored.Storage], stored.ReadOnly, l.op.NumDevices())
}

func (l *loader) note(s storage, format string, args ...any) {
	l.Changes = append(l.Changes, cmp.Or(s.Label, fmt.Sprintf("an array of %s%v", s.DType, s.Shape))+": "+fmt.Sprintf(format, args...))
}
