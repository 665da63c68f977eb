package xarray

import (
	"fmt"
	"io"
	"slices"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

// Load reads a .npy file, streaming it to its blocks. spec is a DType, to which the values are
// converted as by AsType, and a Layout.
func Load(path string, spec ...any) (a *Array, err error) {
	err = Try(func() {
		s := parseSpec("Load", spec, false)
		if len(s.numbers) > 0 || s.shape != nil && !s.borrowed {
			check("Load", fmt.Errorf("%s gives the shape itself; Reshape the result", path))
		}
		file, err := arrayfile.Open(path)
		check("Load", err)
		defer func() { _ = file.Close() }() // it was only read
		a = produce("Load", func(op *engine.Op) (*engine.Array, error) {
			f, err := op.Place(s.dtypeOr(file.DType), file.Shape, s.layout)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			return load(op, f, file)
		})
	})
	return a, err
}

func load(op *engine.Op, f engine.Form, file *arrayfile.Reader) (*engine.Array, error) {
	var raw []byte
	next := func(_, count int) ([]byte, error) {
		raw = slices.Grow(raw[:0], count*file.DType.Size())[:count*file.DType.Size()]
		_, err := io.ReadFull(file, raw)
		return raw, err
	}
	if !file.Fortran {
		return op.Fill(f, file.DType, exchange.Elements, next)
	}
	// The file is the transpose in row-major order. Each device gets its block so, and turns it round.
	turned := engine.Form{DType: f.DType, Shape: slices.Clone(f.Shape)}
	slices.Reverse(turned.Shape)
	for _, home := range f.Homes {
		home.Region = slices.Clone(home.Region)
		slices.Reverse(home.Region)
		turned.Homes = append(turned.Homes, home)
	}
	a, err := op.Fill(turned, file.DType, exchange.Elements, next)
	if err != nil {
		return nil, err
	}
	defer op.Free(a)
	view, err := a.Transpose(nil)
	if err != nil {
		return nil, err
	}
	return op.Reshard(view, f)
}

// Save writes a .npy file. It replaces an earlier file only when the new one is complete.
// That format has no BFloat16.
func Save(path string, a *Array) error {
	return Try(func() {
		inner := a.inner("Save")
		check("Save", arrayfile.Save(path, inner.DType(), inner.Shape(), func(w io.Writer) error {
			return engine.Do("Save", func(op *engine.Op) error {
				return op.Stream(inner, exchange.Elements, nil, func(_ int, slab []byte) error {
					_, err := w.Write(slab)
					return err
				})
			})
		}))
	})
}
