package interp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/display"
)

const maxScriptBytes = 16 << 20

// fileError names the file that the user typed, and not the system call.
func fileError(verb, path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}

func readScript(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > maxScriptBytes:
		err = fmt.Errorf("it has %s, and the limit for a script is %s", display.Bytes(info.Size()), display.Bytes(maxScriptBytes))
	}
	var source []byte
	if err == nil {
		source, err = os.ReadFile(path)
	}
	if err == nil && bytes.IndexByte(source, 0) >= 0 {
		err = errors.New("it is not text")
	}
	if err != nil {
		return nil, fileError("read", path, err)
	}
	return source, nil
}

func writeFile(path string, data []byte) error {
	if err := arrayfile.Replace(path, func(w io.Writer) error { _, err := w.Write(data); return err }); err != nil {
		return fileError("write", path, err)
	}
	return nil
}
