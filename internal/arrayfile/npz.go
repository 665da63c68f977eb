package arrayfile

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

const (
	// maxInflation is the most that deflate can expand its input.
	maxInflation = 1032
	// A compressed member up to keptBytes is inflated into memory. A larger one is inflated twice,
	// first only to see that it holds what it claims.
	keptBytes = 32 << 20
)

func loadNPZ(in *input, take Take) error {
	archive, err := zip.NewReader(in, in.size)
	if errors.Is(err, zip.ErrFormat) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is truncated, or is no .npz file: it does not end in a zip archive's directory")
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is used as a path
		return err
	}
	members, err := listMembers(archive, in.size)
	if err != nil {
		return err
	}
	for _, m := range members {
		if inflatedTwice(m) {
			in.job.extend(int64(m.CompressedSize64))
		}
	}
	for _, m := range members {
		if err := loadMember(m, take); err != nil {
			return within(arrayName(m), explainZip(err))
		}
	}
	return nil
}

func arrayName(m *zip.File) string { return strings.TrimSuffix(m.Name, ".npy") }

func inflatedTwice(m *zip.File) bool {
	return m.Method == zip.Deflate && m.UncompressedSize64 > keptBytes
}

// listMembers returns the members that hold arrays, once their sizes are known to fit the file together.
func listMembers(archive *zip.Reader, fileSize int64) (members []*zip.File, err error) {
	seen, room := map[string]bool{}, uint64(fileSize)
	for _, m := range archive.File {
		// Archivers add folders, and that of macOS adds a twin of each file.
		if strings.HasSuffix(m.Name, "/") && m.UncompressedSize64 == 0 || strings.HasPrefix(m.Name, "__MACOSX/") && strings.Contains(m.Name, "/._") {
			continue
		}
		if err := checkMember(m, room); err != nil {
			return nil, within(arrayName(m), err)
		}
		if seen[arrayName(m)] {
			return nil, within(arrayName(m), errRepeatedName)
		}
		seen[arrayName(m)], room, members = true, room-m.CompressedSize64, append(members, m)
	}
	return members, nil
}

var errRepeatedName = errors.New("two arrays have that name")

func checkMember(m *zip.File, room uint64) error {
	const encrypted = 1
	most := m.CompressedSize64
	if m.Method == zip.Deflate {
		most *= maxInflation
	}
	switch {
	case m.Flags&encrypted != 0:
		return errors.New("it is encrypted, which is not supported")
	case m.Method != zip.Store && m.Method != zip.Deflate:
		return fmt.Errorf("zip's compression method %d is not supported; supported: stored and deflate, as NumPy writes", m.Method)
	case m.CompressedSize64 > room || m.UncompressedSize64 > most:
		return fmt.Errorf("the archive claims %s for it, which is more than the file holds", bytesize.Format(int64(min(m.UncompressedSize64, math.MaxInt64))))
	}
	return nil
}

func loadMember(m *zip.File, take Take) error {
	if m.Method == zip.Store {
		return readMember(m, take)
	}
	var array Array
	var kept []byte
	err := readMember(m, func(a Array, elements io.Reader) (err error) {
		if array = a; !inflatedTwice(m) {
			kept, err = io.ReadAll(elements)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case inflatedTwice(m):
		return readMember(m, take)
	}
	return take(array, bytes.NewReader(kept))
}

// readMember goes on to the member's end, whatever take has read, since its length and checksum are tested there.
func readMember(m *zip.File, take Take) error {
	r, err := m.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	h, elements, err := readNPY(r, int64(m.UncompressedSize64))
	if err != nil {
		return err
	}
	if err := take(h.array(arrayName(m)), elements); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, r)
	return err
}

func explainZip(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return errors.New("it is truncated: the archive claims more than it holds")
	case corrupt, errors.Is(err, zip.ErrChecksum), errors.Is(err, zip.ErrFormat):
		return fmt.Errorf("it is damaged: %w", err)
	}
	return err
}

func npzEncoder(arrays []Array, compress bool) (encoder, error) {
	members := make([]encoder, len(arrays))
	for i, a := range arrays {
		var err error
		if members[i], err = npyEncoder(a); err != nil {
			return nil, within(a.Name, err)
		}
	}
	method := zip.Store
	if compress {
		method = zip.Deflate
	}
	// As in NumPy, the date is zip's earliest, so that the same arrays give the same bytes.
	date := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	return func(file io.Writer, elements elementWriter) error {
		archive := zip.NewWriter(file)
		for i, a := range arrays {
			w, err := archive.CreateHeader(&zip.FileHeader{Name: a.Name + ".npy", Method: method, Modified: date})
			if err == nil {
				err = members[i](w, elements)
			}
			if err != nil {
				return within(a.Name, err)
			}
		}
		return archive.Close()
	}, nil
}
