//go:build !linux

package dynlib

import "errors"

// Open fails with errors.ErrUnsupported.
func Open(string) (Library, error) { return Library{}, errors.ErrUnsupported }

func (Library) symbol(string) (uintptr, error) { return 0, errors.ErrUnsupported }

// File returns nothing, since no library is ever loaded.
func (*Function) File() string { return "" }
