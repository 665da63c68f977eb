package arrayfile

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

// member is what a test puts in an archive. alter may falsify what the archive says of it.
type member struct {
	name   string
	data   []byte
	method uint16
	alter  func(*zip.FileHeader)
}

func npz(members ...member) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, m := range members {
		raw := m.data
		if m.method == zip.Deflate {
			var packed bytes.Buffer
			w := must(flate.NewWriter(&packed, flate.BestSpeed))
			must(w.Write(m.data))
			raw = must(&packed, w.Close()).Bytes()
		}
		h := &zip.FileHeader{Name: m.name, Method: m.method, CRC32: crc32.ChecksumIEEE(m.data),
			CompressedSize64: uint64(len(raw)), UncompressedSize64: uint64(len(m.data))}
		if m.alter != nil {
			m.alter(h)
		}
		must(must(archive.CreateRaw(h)).Write(raw))
	}
	return must(&file, archive.Close()).Bytes()
}

func bytesNPY(claimed int, data string) []byte {
	return npy(fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d,)}", claimed), data)
}

func safetensors(header, data string) []byte {
	return append(littleEndian(uint64(len(header))), header+data...)
}

var (
	goodNPZ = npz(member{name: "../up.npy", data: bytesNPY(2, "ab")}, member{name: "folder/"}, member{name: "__MACOSX/._up.npy", data: []byte("x")},
		member{name: "/root.npy.npy", data: bytesNPY(3, "cde"), method: zip.Deflate})
	goodSafetensors = safetensors(`{"/root.npy":{"dtype":"U8","shape":[3],"data_offsets":[2,5]},"__metadata__":{"a":"b"},`+
		`"../up":{"shape":[2],"dtype":"U8","data_offsets":[0,2]}}  `, "abcde")
)

func TestNamesInAnArchiveAreText(t *testing.T) {
	for _, c := range []struct {
		load func(*input, Take) error
		file []byte
	}{{loadNPZ, goodNPZ}, {loadSafetensors, goodSafetensors}} {
		var all []loaded
		err := c.load(inMemory(t, c.file), collect(&all))
		got := ""
		for _, a := range all {
			got += fmt.Sprintln(a.Name, a.DType, a.Shape, a.Fortran, string(a.data))
		}
		if err != nil || got != "../up uint8 [2] false ab\n/root.npy uint8 [3] false cde\n" {
			t.Errorf("got %s, %v", got, err)
		}
		for length := range len(c.file) {
			wantError(t, c.load(inMemory(t, c.file[:length]), ignore), "truncated")
		}
	}
}

// neverTaken stands for the allocation of an array.
func neverTaken(t *testing.T) Take {
	return func(a Array, _ io.Reader) error {
		t.Errorf("%v was handed over", a)
		return nil
	}
}

func TestAnNPZIsRefusedBeforeAnythingIsAllocated(t *testing.T) {
	claiming := func(size int, method uint16, data string) member {
		return member{"a.npy", bytesNPY(size, data), method, func(h *zip.FileHeader) { h.UncompressedSize64 += uint64(size - len(data)) }}
	}
	noise := make([]byte, 100_000)
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	good := member{name: "a.npy", data: bytesNPY(1, "x")}
	for _, c := range []struct {
		want    string
		members []member
	}{
		{"is missing", []member{{name: "a.npy", data: bytesNPY(1<<40, "x"), method: zip.Deflate}}},
		{"more than the file holds", []member{claiming(100, zip.Store, "x")}},
		{"more than the file holds", []member{claiming(1<<40, zip.Deflate, "x")}},
		{"claims more than it holds", []member{claiming(1<<20, zip.Deflate, string(noise))}},
		{"claims more than it holds", []member{claiming(2*keptBytes, zip.Deflate, string(noise))}},
		{"checksum", []member{{"a.npy", good.data, zip.Deflate, func(h *zip.FileHeader) { h.CRC32++ }}}},
		{"two arrays", []member{good, good}},
		{"method 12", []member{{"a.npy", good.data, 12, nil}}},
		{"encrypted", []member{{"a.npy", good.data, zip.Store, func(h *zip.FileHeader) { h.Flags = 1 }}}},
		{"not a .npy file", []member{{name: "a", data: []byte("some notes")}}},
	} {
		wantError(t, loadNPZ(inMemory(t, npz(c.members...)), neverTaken(t)), `array "a"`, c.want)
	}
}

func TestAChangedByteInAStoredMemberIsAnError(t *testing.T) {
	file := bytes.Replace(npz(member{name: "a.npy", data: bytesNPY(5, "hello")}), []byte("hello"), []byte("jello"), 1)
	wantError(t, loadNPZ(inMemory(t, file), collect(new([]loaded))), "damaged", "checksum")
}

func TestALargeCompressedMemberLoads(t *testing.T) {
	data := slices.Repeat([]byte("0123456"), keptBytes/6)
	var all []loaded
	err := loadNPZ(inMemory(t, npz(member{"a.npy", bytesNPY(len(data), string(data)), zip.Deflate, nil})), collect(&all))
	if err != nil || len(all) != 1 || !bytes.Equal(all[0].data, data) {
		t.Errorf("got %d arrays, the error %v, or other bytes", len(all), err)
	}
}

func TestASafetensorsFileIsRefusedBeforeAnythingIsAllocated(t *testing.T) {
	entry := func(name, dtype, shape, offsets string) string {
		return fmt.Sprintf(`%q:{"dtype":%q,"shape":%s,"data_offsets":%s}`, name, dtype, shape, offsets)
	}
	a := entry("a", "U8", "[2]", "[0,2]")
	for header, want := range map[string]string{
		entry("a", "U8", "[1099511627776]", "[0,1099511627776]"): "is missing",
		entry("a", "F32", "[2]", "[0,2]"):                        "which is 8 bytes",
		entry("a", "U8", "[-2]", "[0,2]"):                        "no array can have",
		entry("a", "U8", "[4294967296,4294967296]", "[0,0]"):     "no array can have",
		entry("a", "U8", "[1]", "[1,2]"):                         "no gap",
		entry("a", "U8", "[1]", "[0,1]"):                         "belong to no array",
		entry("a", "U8", "null", "[0,2]"):                        "damaged",
		entry("a", "U8", "[2]", "[0]"):                           "damaged",
		entry("a", "F8_E4M3", "[2]", "[0,2]"):                    `"F8_E4M3" is not supported`,
		a + "," + entry("b", "U8", "[2]", "[0,2]"):               "overlap",
		a + "," + a: "two arrays",
		a + "}{":    "damaged",
		a + ",":     "damaged",
	} {
		wantError(t, loadSafetensors(inMemory(t, safetensors("{"+header+"}", "xy")), neverTaken(t)), want)
	}
	_, err := readJSONLength(bytes.NewReader(littleEndian[uint64](maxJSONBytes+1)), 1<<30)
	wantError(t, err, "the limit is 32")
}

func fuzzArchive(f *testing.F, seed []byte, load func(*input, Take) error) {
	f.Add(seed)
	f.Add(seed[:len(seed)-3])
	f.Fuzz(func(t *testing.T, file []byte) {
		var all []loaded
		if load(inMemory(t, file), collect(&all)) != nil {
			return
		}
		for _, a := range all {
			if size := must(dataSize(a.DType, a.Shape)); int64(len(a.data)) != size {
				t.Errorf("%v has %d bytes, but %d were read", a.Array, size, len(a.data))
			}
		}
	})
}

func FuzzAnAcceptedNPZHoldsItsElements(f *testing.F) { fuzzArchive(f, goodNPZ, loadNPZ) }

func FuzzAnAcceptedSafetensorsFileHoldsItsElements(f *testing.F) {
	fuzzArchive(f, goodSafetensors, loadSafetensors)
}
