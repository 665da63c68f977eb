//go:build unix

package cpu

import "golang.org/x/sys/unix"

func mapPages(bytes int) ([]byte, error) {
	data, err := unix.Mmap(-1, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		preferHugePages(data)
	}
	return data, err
}

func unmapPages(data []byte) error { return unix.Munmap(data) }
