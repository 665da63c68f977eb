//go:build !linux

package sharedfile

import "io/fs"

// identityOf has little to go on here, where there are no jobs.
func identityOf(info fs.FileInfo) identity {
	return identity{size: info.Size(), modified: info.ModTime().UnixNano()}
}
