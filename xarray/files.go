package xarray

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// Load reads the array of a .npy, .csv or .tsv file into its blocks. spec is a DType, to which the values are
// converted as by AsType, and a Layout. A table gives float64 with two axes, and an empty cell is NaN. With an
// integer DType its integers are exact, and a cell that the DType cannot hold is an error.
//
// Unlike NumPy's loadtxt, it finds a table's separator, decimal mark, title and header by itself, and keeps both
// axes of a single row or column. A .npy file in Fortran order gives blocks in the layout's order.
func Load(path string, spec ...any) (a *Array, err error) {
	err = Try(func() {
		s := fileSpec("Load", path, spec)
		check("Load", arrayfile.Load(path, s.dtypeOr(kernel.Float64), func(in arrayfile.Array, elements io.Reader) (err error) {
			a, err = s.receive("Load", in, elements)
			return err
		}))
	})
	return a, err
}

// LoadAll reads the arrays of an .npz or .safetensors file, by name. spec is a DType and a Layout for them all.
//
// Unlike NumPy's load, it reads every array at once.
func LoadAll(path string, spec ...any) (map[string]*Array, error) {
	arrays := map[string]*Array{}
	err := Try(func() {
		s := fileSpec("LoadAll", path, spec)
		check("LoadAll", arrayfile.LoadAll(path, func(in arrayfile.Array, elements io.Reader) (err error) {
			arrays[in.Name], err = s.receive("LoadAll", in, elements)
			return err
		}))
	})
	if err == nil {
		return arrays, nil
	}
	_ = engine.Do("LoadAll", func(op *engine.Op) error { // the load's error is the one to report
		for _, a := range arrays {
			op.Free((*engine.Array)(a))
		}
		return nil
	})
	return nil, err
}

func fileSpec(name, path string, items []any) spec {
	s := parseSpec(name, items, false)
	if s.hasDimensions() {
		check(name, fmt.Errorf("%s gives the shape itself; Reshape the result", path))
	}
	return s
}

// receive places a file's array as the spec says.
func (s spec) receive(name string, in arrayfile.Array, elements io.Reader) (*Array, error) {
	var a *engine.Array
	err := engine.Do(name, func(op *engine.Op) error {
		f, err := op.Place(s.dtypeOr(in.DType), in.Shape, s.layout)
		if err == nil {
			a, err = op.Receive(f, in.DType, in.Fortran, elements, in.Stored)
		}
		return err
	})
	return (*Array)(a), err
}

// Save writes a .npy, .csv or .tsv file, and replaces an earlier one only when the new one is complete.
// The .npy format has no BFloat16. A table has at most two axes and no complex numbers; a vector is one column.
//
// Unlike NumPy's save, it adds no extension. Unlike savetxt, it writes the fewest digits that load again exactly.
func Save(path string, a *Array) error {
	return Try(func() {
		described, source := offer("Save", map[string]*engine.Array{"": a.inner("Save")})
		check("Save", arrayfile.Save(path, described[0], source))
	})
}

// SaveAll writes arrays by name to an .npz or .safetensors file, and replaces an earlier one only when the new one
// is complete. The .npz format has no BFloat16, and .safetensors no Complex128.
func SaveAll(path string, arrays map[string]*Array) error {
	return saveAll("SaveAll", path, arrays, false)
}

// SaveCompressed is SaveAll for a compressed .npz file, as numpy.savez_compressed writes.
func SaveCompressed(path string, arrays map[string]*Array) error {
	return saveAll("SaveCompressed", path, arrays, true)
}

func saveAll(name, path string, arrays map[string]*Array, compress bool) error {
	return Try(func() {
		inner := map[string]*engine.Array{}
		for _, key := range slices.Sorted(maps.Keys(arrays)) {
			inner[key] = (*engine.Array)(arrays[key])
			if err := inner[key].Check(); err != nil {
				check(name, fmt.Errorf("%s: array %.80q: %w", path, key, err))
			}
		}
		described, source := offer(name, inner)
		check(name, arrayfile.SaveAll(path, described, compress, source))
	})
}

// offer describes arrays, and gives their elements in one atomic operation. It panics on dry devices, before any file is touched.
func offer(name string, arrays map[string]*engine.Array) (described []arrayfile.Array, source arrayfile.Source) {
	var all []*engine.Array
	for _, key := range slices.Sorted(maps.Keys(arrays)) {
		a := arrays[key]
		all, described = append(all, a), append(described, arrayfile.Array{Name: key, DType: a.DType(), Shape: a.Shape()})
	}
	check(name, engine.Do(name, func(op *engine.Op) error { return op.RefuseDry(all...) }))
	return described, func(file *sharedfile.File, use func(arrayfile.Stream) error) error {
		return engine.Do(name, func(op *engine.Op) error {
			err := op.Share(file)
			if err == nil {
				err = use(func(key string, w io.Writer, stored *sharedfile.Elements) (bool, error) {
					return op.Save(arrays[key], w, stored)
				})
			}
			if err == nil && file != nil {
				err = file.Sync()
			}
			return err
		})
	}
}
