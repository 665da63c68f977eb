package arrayfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

const (
	lengthBytes     = 8 // of the number that starts the file, and gives the length of its JSON header
	maxJSONBytes    = 32 << 20
	maxTensorBytes  = 10000 // of one array's entry in the header
	metadataKey     = "__metadata__"
	headerAlignment = 8
)

var tensorTypes = [kernel.NumDTypes]string{
	kernel.Bool: "BOOL", kernel.Int8: "I8", kernel.Int16: "I16", kernel.Int32: "I32", kernel.Int64: "I64",
	kernel.Uint8: "U8", kernel.Uint16: "U16", kernel.Uint32: "U32", kernel.Uint64: "U64",
	kernel.Float16: "F16", kernel.BFloat16: "BF16", kernel.Float32: "F32", kernel.Float64: "F64", kernel.Complex64: "C64",
}

// tensorEntry is what the header says of an array.
type tensorEntry struct {
	DType   string  `json:"dtype"`
	Shape   []int   `json:"shape"`
	Offsets []int64 `json:"data_offsets"`
}

// tensor is an array, and its bytes among those after the header.
type tensor struct {
	Array
	start, end int64
}

func loadSafetensors(in *input, take Take) error {
	file := in.from(0)
	length, err := readJSONLength(file, in.size)
	if err != nil {
		return err
	}
	tensors, err := readTensors(json.NewDecoder(io.LimitReader(file, length)))
	if err != nil {
		return err
	}
	slices.SortStableFunc(tensors, func(a, b tensor) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	data := lengthBytes + length
	if err := checkTiling(tensors, in.size-data); err != nil {
		return err
	}
	for _, t := range tensors {
		t.Stored = &sharedfile.Elements{File: in.shared, Offset: data + t.start, DType: t.DType}
		if err := take(t.Array, newElementReader(in.from(data+t.start), t.end-t.start, t.DType, false)); err != nil {
			return within(t.Name, err)
		}
	}
	return nil
}

func readJSONLength(file io.Reader, fileSize int64) (int64, error) {
	if fileSize < lengthBytes {
		return 0, fmt.Errorf("the file is truncated: it ends in its header, after %d bytes", fileSize)
	}
	var length uint64
	switch err := binary.Read(file, binary.LittleEndian, &length); {
	case err != nil:
		return 0, err
	case length > uint64(fileSize-lengthBytes):
		return 0, fmt.Errorf("the file is truncated, or is no .safetensors file: its header claims %d bytes, and the file has %d", length, fileSize)
	case length > maxJSONBytes:
		return 0, headerTooLong(int64(length))
	}
	return int64(length), nil
}

func headerTooLong(length int64) error {
	return fmt.Errorf("the header has %s; the limit is %s", bytesize.Format(length), bytesize.Format(maxJSONBytes))
}

// readTensors goes key by key, since decoding into a map would hide a repeated name.
func readTensors(header *json.Decoder) (tensors []tensor, err error) {
	if open, err := header.Token(); open != json.Delim('{') {
		return nil, damagedJSON(cmp.Or(err, errors.New("it is not a JSON object")))
	}
	seen := map[string]bool{}
	for header.More() {
		key, err := header.Token()
		var value json.RawMessage
		if err := cmp.Or(err, header.Decode(&value)); err != nil {
			return nil, damagedJSON(err)
		}
		name, _ := key.(string) // the decoder allows no other key
		if name == metadataKey {
			continue
		}
		if seen[name] {
			return nil, within(name, errRepeatedName)
		}
		t, err := parseTensor(name, value)
		if err != nil {
			return nil, within(name, err)
		}
		seen[name], tensors = true, append(tensors, t)
	}
	if _, err := header.Token(); err != nil {
		return nil, damagedJSON(err)
	}
	if _, err := header.Token(); !errors.Is(err, io.EOF) {
		return nil, damagedJSON(cmp.Or(err, errors.New("more follows its JSON object")))
	}
	return tensors, nil
}

func damagedJSON(err error) error {
	if errors.Is(err, ErrInterrupted) {
		return err
	}
	return fmt.Errorf("the header is damaged: %w", err)
}

func parseTensor(name string, text []byte) (tensor, error) {
	if len(text) > maxTensorBytes {
		return tensor{}, fmt.Errorf("its entry in the header has %d bytes; the limit is %d", len(text), maxTensorBytes)
	}
	var e tensorEntry
	if err := json.Unmarshal(text, &e); err != nil || e.DType == "" || e.Shape == nil || len(e.Offsets) != 2 {
		return tensor{}, fmt.Errorf("the header is damaged: it must give dtype, shape and two data_offsets, but has %.120q", text)
	}
	dtype := slices.Index(tensorTypes[:], e.DType)
	if dtype < 0 {
		return tensor{}, fmt.Errorf("the dtype %.40q is not supported; supported: BOOL, I8 to I64, U8 to U64, F16, BF16, F32, F64 and C64", e.DType)
	}
	t := tensor{Array{Name: name, DType: kernel.DType(dtype), Shape: e.Shape}, e.Offsets[0], e.Offsets[1]}
	size, err := dataSize(t.DType, t.Shape)
	if err == nil && (t.start < 0 || t.end < t.start || t.end-t.start != size) {
		err = fmt.Errorf("the header claims %s%v, which is %d bytes, but gives it the bytes from %d to %d", t.DType, t.Shape, size, t.start, t.end)
	}
	return t, err
}

// checkTiling holds sorted tensors to the format's rule that they fill the data, with no gap and no overlap.
func checkTiling(tensors []tensor, dataBytes int64) error {
	var end int64
	for _, t := range tensors {
		if t.start != end {
			return within(t.Name, fmt.Errorf("it starts at byte %d of the data, not at %d; the format allows no gap or overlap", t.start, end))
		}
		end = t.end
	}
	switch {
	case end > dataBytes:
		return fmt.Errorf("the file is truncated: its header claims %s of data, but %s of that is missing", bytesize.Format(end), bytesize.Format(end-dataBytes))
	case end < dataBytes:
		return fmt.Errorf("the file is damaged: %s at its end belong to no array", bytesize.Format(dataBytes-end))
	}
	return nil
}

// safetensorsEncoder also returns the offset of the first element.
func safetensorsEncoder(arrays []Array) (encoder, int, error) {
	// With the widest dtypes first, each array is aligned for readers that map the file.
	arrays = slices.SortedStableFunc(slices.Values(arrays), func(a, b Array) int { return b.DType.Size() - a.DType.Size() })
	header, err := formatTensors(arrays)
	if err != nil {
		return nil, 0, err
	}
	return func(file io.Writer, elements elementWriter) error {
		if _, err := file.Write(header); err != nil {
			return err
		}
		for _, a := range arrays {
			if err := elements(a.Name, file); err != nil {
				return within(a.Name, err)
			}
		}
		return nil
	}, len(header), nil
}

// formatTensors returns what comes before the elements of arrays that follow in that order.
func formatTensors(arrays []Array) ([]byte, error) {
	entries, end := map[string]tensorEntry{}, int64(0)
	for _, a := range arrays {
		size, err := dataSize(a.DType, a.Shape)
		if tensorTypes[a.DType] == "" {
			err = fmt.Errorf("the .safetensors format has no %s; use .npz", a.DType)
		} else if a.Name == metadataKey {
			err = errors.New("the .safetensors format reserves that name")
		}
		if err != nil {
			return nil, within(a.Name, err)
		}
		entries[a.Name] = tensorEntry{tensorTypes[a.DType], append([]int{}, a.Shape...), []int64{end, end + size}}
		end += size
	}
	text, err := json.Marshal(entries)
	if err != nil {
		return nil, err
	}
	text = append(text, bytes.Repeat([]byte{' '}, -len(text)&(headerAlignment-1))...)
	if len(text) > maxJSONBytes {
		return nil, headerTooLong(int64(len(text)))
	}
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...), nil
}
