package nvrtc

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// maxFolderBytes bounds the files in the cache's folder.
const maxFolderBytes = 256 << 20

// CacheFolder returns the folder in which the user's cubins are kept.
func CacheFolder() (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(root, "xrepl", "kernels"), nil
}

func (c *Cache) path(key digest) string {
	return filepath.Join(c.folder, hex.EncodeToString(key[:16])+".cubin")
}

// checksum ends each file. It covers the key too, so a file under the wrong name is refused.
func checksum(key digest, cubin []byte) []byte {
	sum := sha256.Sum256(append(key[:], cubin...))
	return sum[:]
}

// read returns the cubin in a sound file, and marks that as used.
func (c *Cache) read(key digest) ([]byte, bool) {
	if c.folder == "" {
		return nil, false
	}
	path := c.path(key)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > c.limit {
		return nil, false
	}
	data, err := os.ReadFile(path)
	end := len(data) - sha256.Size
	if err != nil || end <= 0 || !bytes.Equal(data[end:], checksum(key, data[:end])) {
		return nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // or else the file is trimmed sooner
	return data[:end], true
}

// write may fail, which costs only a compilation in the next process.
func (c *Cache) write(key digest, cubin []byte) {
	data := slices.Concat(cubin, checksum(key, cubin))
	if c.folder == "" || replace(c.path(key), data) != nil {
		return
	}
	// Listing a full folder takes as long as a compilation. So a trim leaves room, and the next is due when that is used up.
	if room := c.limit / 8; c.room.Add(-int64(len(data))) < 0 {
		c.room.Store(room)
		trim(c.folder, c.limit-room)
	}
}

// trim removes the cache's least recently used files, until the others take at most so many bytes.
// Other processes may be doing the same, and a file that is gone is compiled again, so no error matters.
func trim(folder string, limit int64) {
	entries, _ := os.ReadDir(folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && slices.Contains([]string{".cubin", ".nvrtc", ".tmp"}, filepath.Ext(entry.Name())) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if limit -= file.Size(); limit < 0 {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}

// replace writes a file in such a way that no other process sees a part of it.
func replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.RemoveAll(path) // if it stays, Rename fails
	}
	file, err := os.CreateTemp(filepath.Dir(path), "*.tmp")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
