package sharedfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// ErrShrank says that a file no longer has the elements that it had when it was opened.
var ErrShrank = fmt.Errorf("the file shrank while it was read: %w", io.ErrUnexpectedEOF)

// Piece is a box of a file's elements that fills a span, in the file's order. Its size bounds the memory that a rank takes.
type Piece struct {
	Span           device.Span
	First          int // counted in elements, as the strides are
	Shape, Strides []int
}

// Call is what a rank does with a file, as plain data.
type Call struct {
	path          string
	writes, syncs bool
	stamp         stamp // unless it writes

	offset       int64 // of the token, or of element 0
	token        string
	stored, held kernel.DType // in the file, and on the device; they are equal if it writes
	bigEndian    bool
	pieces       []Piece
}

// Opener is the type of os.OpenFile.
type Opener func(path string, flag int, mode fs.FileMode) (*os.File, error)

// CarryOut does the call in this process.
func (c *Call) CarryOut(d device.Device, open Opener) error {
	file, err := c.open(open)
	if err != nil {
		return err
	}
	switch {
	case c.token != "":
		_, err = file.WriteAt([]byte(c.token), c.offset)
	case c.syncs:
		err = file.Sync()
	case c.writes:
		err = c.write(file, d)
	default:
		err = c.read(file, d)
	}
	return cause(cmp.Or(err, file.Close()))
}

// cause leaves out the path, which is not the one that the user gave.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

func (c *Call) open(open Opener) (*os.File, error) {
	flag := os.O_RDONLY | syscall.O_NONBLOCK // here it may be a pipe
	if c.writes {
		flag = os.O_WRONLY
	}
	file, err := open(c.path, flag, 0)
	switch {
	case errors.Is(err, fs.ErrPermission) && c.inSight():
		return nil, cause(err)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrUnshared, cause(err))
	case c.writes:
		return file, nil
	}
	if own, err := stampOf(file); err != nil || own != c.stamp {
		file.Close()
		return nil, fmt.Errorf("%w: it has another of that name", ErrUnshared)
	}
	return file, nil
}

// inSight reports whether the path names the controller's file, as far as can be told without opening it.
func (c *Call) inSight() bool {
	info, err := os.Stat(c.path)
	return err == nil && (c.writes || identityOf(info) == c.stamp.identity)
}

func (c *Call) write(file *os.File, d device.Device) error {
	var data []byte
	for _, p := range c.pieces {
		data = bytesize.Buffer(data, int(p.Span.Bytes))
		d.Download(data, p.Span)
		if err := d.Finish(d.Record()); err != nil {
			return err
		}
		if err := c.eachRun(data, p.First, p.Shape, p.Strides, file.WriteAt); err != nil {
			return err
		}
	}
	return nil
}

func (c *Call) read(file *os.File, d device.Device) error {
	var raw, converted []byte
	for _, p := range c.pieces {
		raw = bytesize.Buffer(raw, int(p.Span.Bytes)/c.held.Size()*c.stored.Size())
		if err := c.eachRun(raw, p.First, p.Shape, p.Strides, file.ReadAt); errors.Is(err, io.EOF) {
			return ErrShrank
		} else if err != nil {
			return err
		}
		Normalize(raw, c.stored, c.bigEndian)
		data := raw
		if c.held != c.stored {
			converted = bytesize.Buffer(converted, int(p.Span.Bytes))
			kernel.Convert(converted, c.held, raw, c.stored)
			data = converted
		}
		d.Upload(p.Span, data)
		if err := d.Finish(d.Record()); err != nil {
			return err
		}
	}
	return nil
}

// eachRun visits the parts of data that lie together in the file.
func (c *Call) eachRun(data []byte, first int, shape, strides []int, visit func(run []byte, offset int64) (int, error)) error {
	if len(shape) == 0 || len(shape) == 1 && strides[0] == 1 {
		_, err := visit(data, c.offset+int64(first*c.stored.Size()))
		return err
	}
	bytes := len(data) / shape[0]
	for i := range shape[0] {
		if err := c.eachRun(data[i*bytes:][:bytes], first+i*strides[0], shape[1:], strides[1:], visit); err != nil {
			return err
		}
	}
	return nil
}

// Normalize gives a file's elements the form in which devices hold them: little-endian, and a bool as 0 or 1.
func Normalize(data []byte, t kernel.DType, bigEndian bool) {
	switch word := t.Component().Size(); {
	case t == kernel.Bool:
		for i, b := range data {
			data[i] = min(b, 1)
		}
	case bigEndian && word > 1:
		for bytes := range slices.Chunk(data, word) {
			slices.Reverse(bytes)
		}
	}
}
