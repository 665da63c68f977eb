package sharedfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// ErrUnshared says that a rank cannot show that it has the controller's file. In a message it follows the rank's name.
var ErrUnshared = errors.New("does not share the file")

// Filer is a device whose process carries out calls.
type Filer interface {
	device.Device
	// File waits for the work queued so far, and then for the call. An error leaves the device as it was.
	File(c Call) error
}

// File is the controller's side of a file.
type File struct {
	Own  *os.File // as the controller has it open
	Size int64    // that it has, or is to have
	New  bool     // it is empty, and to be written
	// Advance is told of the bytes that the ranks have read or written. Its error stops them.
	Advance func(bytes int) error

	base    Call // what all calls on the file have in common
	ranks   []Filer
	verdict error // of Share
}

// Elements says where an array's elements lie in a file.
type Elements struct {
	File      *File
	Offset    int64
	DType     kernel.DType
	BigEndian bool
}

// Share has one device of each rank prove that it sees the file. Only the first call counts.
func (f *File) Share(ranks []Filer) error {
	if f.ranks == nil {
		f.ranks = ranks
		f.verdict = f.prove()
	}
	return f.verdict
}

func (f *File) prove() (err error) {
	if f.base.path, err = filepath.Abs(f.Own.Name()); err != nil {
		return fmt.Errorf("the controller %w: %w", ErrUnshared, err)
	}
	if f.base.writes = f.New; f.New {
		return f.collectTokens()
	}
	if f.base.stamp, err = stampOf(f.Own); err != nil {
		return err
	}
	return f.tell(func(*Call, int) {})
}

// collectTokens has each rank write a token at its own place in the file, and looks for them all.
func (f *File) collectTokens() error {
	token := rand.Text()
	if err := f.Own.Truncate(int64(len(token) * len(f.ranks))); err != nil {
		return err
	}
	err := f.tell(func(c *Call, rank int) { c.token, c.offset = token, int64(rank*len(token)) })
	if err == nil {
		var found []byte
		found, err = os.ReadFile(f.base.path) // opening it again gets past this machine's cache
		for rank := 0; rank < len(f.ranks) && err == nil; rank++ {
			if !strings.HasPrefix(string(found[min(rank*len(token), len(found)):]), token) {
				err = fmt.Errorf("rank %d %w: it writes to a copy", rank, ErrUnshared)
			}
		}
	}
	return cmp.Or(f.Own.Truncate(0), f.Own.Truncate(f.Size), err)
}

// Sync waits until what the ranks have written is on the disk.
func (f *File) Sync() error {
	if f.verdict != nil {
		return nil
	}
	return f.tell(func(c *Call, _ int) { c.syncs = true })
}

// tell has each rank carry out a call, which adapt makes from the base.
func (f *File) tell(adapt func(c *Call, rank int)) error {
	return sideBySide(len(f.ranks), func(rank int) error {
		c := f.base
		adapt(&c, rank)
		return f.ranks[rank].File(c)
	})
}

// Errand is the pieces that one device reads or writes.
type Errand struct {
	Device Filer
	Pieces []Piece
}

// Transfer has devices read or write pieces of a file that is shared. They hold them as dtype t.
func (e *Elements) Transfer(errands []Errand, t kernel.DType) error {
	return sideBySide(len(errands), func(i int) error {
		c := e.File.base
		c.offset, c.stored, c.bigEndian, c.held, c.pieces = e.Offset, e.DType, e.BigEndian, t, errands[i].Pieces
		return errands[i].Device.File(c)
	})
}

// sideBySide returns when all have ended, with the first one's error.
func sideBySide(count int, do func(i int) error) error {
	errs := make([]error, count)
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() { errs[i] = do(i) })
	}
	all.Wait()
	return cmp.Or(errs...)
}
