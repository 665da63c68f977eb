//go:build !linux

package terminal

import (
	"errors"
	"os"
)

func reopen(*os.File) (*os.File, error) { return nil, errors.ErrUnsupported }
