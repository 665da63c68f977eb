package sharedfile

import (
	"io/fs"
	"syscall"
)

func identityOf(info fs.FileInfo) identity {
	stat := info.Sys().(*syscall.Stat_t)
	return identity{stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}
}
