package sharedfile

import (
	"crypto/sha256"
	"io"
	"os"
)

const samples, sampleBytes = 16, 4 << 10

// stamp tells a file from its copies, and from its own earlier states.
type stamp struct {
	identity
	// Two machines that are set up alike, and write files of one size at one moment, may give them the same identity.
	sample [sha256.Size]byte
}

// identity lacks the number of the disk, which each machine chooses for itself.
type identity struct {
	inode                   uint64
	size, modified, changed int64 // no program can choose the time of the last change, so a copy has another
}

func stampOf(file *os.File) (stamp, error) {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}, err
	}
	hash, buffer := sha256.New(), make([]byte, sampleBytes)
	for i := range int64(samples) {
		sample := io.NewSectionReader(file, max(0, info.Size()-sampleBytes)*i/(samples-1), sampleBytes)
		if _, err := io.CopyBuffer(hash, sample, buffer); err != nil {
			return stamp{}, err
		}
	}
	return stamp{identityOf(info), [sha256.Size]byte(hash.Sum(nil))}, nil
}
