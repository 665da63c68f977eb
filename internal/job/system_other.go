//go:build !linux

package job

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"syscall"
)

// No job starts here, so none of these is reached.

func startApart(*exec.Cmd) (<-chan struct{}, error) { return nil, errors.ErrUnsupported }

func tether(int) func() { return nil }

func signalGroup(int, syscall.Signal) {}

func socketPair() (a, b *os.File, err error) { return nil, nil, errors.ErrUnsupported }

func sameUser(*net.UnixConn) bool { return false }

func watch(map[int]net.Conn) (func() int, error) { return nil, errors.ErrUnsupported }

func unpin() {}

// Cores returns "", since only ranks need to know their cores.
func Cores() string { return "" }
