package checkpoint

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
	"time"
)

const (
	manifestMember = "xrepl/manifest.json" // the first
	valuesMember   = "xrepl/values.bin"

	// The file ends with the archive's comment: this, and the hash of all that comes before the hash.
	seal       = "xrepl checkpoint sha256 "
	hashDigits = 2 * sha256.Size
)

var errForeign = errors.New("it is not a checkpoint of xrepl")

func damaged(format string, args ...any) error {
	return fmt.Errorf("the checkpoint is damaged: "+format, args...)
}

// hasSignature reports whether a file starts as a checkpoint does.
func hasSignature(file io.ReaderAt) bool {
	const nameAt = 30 // in the header of a zip archive's member
	start := make([]byte, nameAt+len(manifestMember))
	n, _ := file.ReadAt(start, 0)
	return n == len(start) && bytes.HasPrefix(start, []byte("PK\x03\x04")) && string(start[nameAt:]) == manifestMember
}

// archiveWriter writes a sealed archive, until its context ends.
type archiveWriter struct {
	ctx  context.Context
	zip  *zip.Writer
	to   io.Writer
	hash hash.Hash
	err  error // the first that was the file's, or the context's
}

func newArchiveWriter(ctx context.Context, file io.Writer) *archiveWriter {
	w := &archiveWriter{ctx: ctx, hash: sha256.New()}
	w.to, w.zip = io.MultiWriter(file, w.hash), zip.NewWriter(w)
	return w
}

// Write takes the bytes of the archive.
func (w *archiveWriter) Write(p []byte) (n int, err error) {
	if err = w.ctx.Err(); err == nil {
		n, err = w.to.Write(p)
	}
	if w.err == nil {
		w.err = err
	}
	return n, err
}

// begin starts a member with some bytes. As in NumPy, its date is zip's earliest.
func (w *archiveWriter) begin(name string, start []byte) (io.Writer, error) {
	member, err := w.zip.CreateHeader(&zip.FileHeader{Name: name, Modified: time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)})
	if err == nil {
		_, err = member.Write(start)
	}
	return member, err
}

// finish holds the directory back, since the hash at its end is known only afterwards.
func (w *archiveWriter) finish() error {
	var tail bytes.Buffer
	file := w.to
	w.to = &tail
	if err := errors.Join(w.zip.SetComment(seal+strings.Repeat("0", hashDigits)), w.zip.Close()); err != nil {
		return err
	}
	w.to = file
	if _, err := w.Write(tail.Bytes()[:tail.Len()-hashDigits]); err != nil {
		return err
	}
	_, err := w.Write(hex.AppendEncode(nil, w.hash.Sum(nil)))
	return err
}

// archive is the members of a file whose hash is right.
type archive map[string]*zip.File

func openArchive(ctx context.Context, file *io.SectionReader) (archive, error) {
	if !hasSignature(file) {
		return nil, errForeign
	}
	file = io.NewSectionReader(interruptible{ctx, file}, 0, file.Size())
	if err := verify(file); err != nil {
		return nil, err
	}
	reader, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, damaged("%w", err)
	}
	members := archive{}
	for _, m := range reader.File {
		if m.Method != zip.Store || m.UncompressedSize64 > uint64(file.Size()) {
			return nil, damaged("member %.80q is compressed, or claims more than the file holds", m.Name)
		}
		members[m.Name] = m
	}
	return members, nil
}

func verify(file *io.SectionReader) error {
	end := make([]byte, min(int64(len(seal)+hashDigits), file.Size()))
	if _, err := file.ReadAt(end, file.Size()-int64(len(end))); err != nil {
		return err
	}
	want, sealed := bytes.CutPrefix(end, []byte(seal))
	if !sealed {
		return damaged("it does not end in its checksum, so it was cut short or rewritten")
	}
	sum := sha256.New()
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(file, 0, file.Size()-hashDigits), make([]byte, min(file.Size(), 1<<20))); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != string(want) {
		return damaged("its checksum is wrong")
	}
	return nil
}

// read lends use a member, and goes on to its end, where zip's own checksum shows a change since verify.
func (a archive) read(name string, use func(member io.Reader, size int64) error) error {
	if a[name] == nil {
		return damaged("it lacks the member %.80q", name)
	}
	member, err := a[name].Open()
	if err != nil {
		return err
	}
	defer member.Close()
	if err := use(member, int64(a[name].UncompressedSize64)); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, member)
	return err
}

// interruptible is a file whose reads fail once a context has ended.
type interruptible struct {
	ctx  context.Context
	file io.ReaderAt
}

func (r interruptible) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.ReadAt(p, offset)
}
