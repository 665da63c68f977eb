package arrayfile

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func littleEndian[T any](values ...T) []byte {
	return must(binary.Append(nil, binary.LittleEndian, values))
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// loaded is an array and its elements.
type loaded struct {
	Array
	data []byte
}

func collect(all *[]loaded) Take {
	return func(a Array, elements io.Reader) error {
		data, err := io.ReadAll(elements)
		*all = append(*all, loaded{a, data})
		return err
	}
}

func ignore(Array, io.Reader) error { return nil }

// inMemory stands in for a file with that content.
func inMemory(t testing.TB, file []byte) *input {
	j := begin("Loading", "memory", int64(len(file)))
	t.Cleanup(j.end)
	return &input{bytes.NewReader(file), int64(len(file)), j, nil}
}

func saveOne(path string, t kernel.DType, shape []int, write func(io.Writer) error) error {
	return Save(path, Array{DType: t, Shape: shape}, func(_ *sharedfile.File, use func(Stream) error) error {
		return use(func(_ string, w io.Writer, _ *sharedfile.Elements) (bool, error) { return false, write(w) })
	})
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one with %q", err, word)
		}
	}
}
