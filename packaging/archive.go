package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"strings"
	"time"
)

const readable, executable fs.FileMode = 0o644, 0o755

// file is a member of an archive. Nothing about it comes from the builder's disk but its content.
type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// tarOf returns a .tar.gz that belongs to root. Each folder comes before its files, as dpkg needs.
func tarOf(files []file, date time.Time) ([]byte, error) {
	var archive bytes.Buffer
	w, listed := tar.NewWriter(&archive), map[string]bool{}
	for _, f := range files {
		name := ""
		for part := range strings.SplitAfterSeq(f.name, "/") {
			if name += part; listed[name] {
				continue
			}
			listed[name] = true
			header := tar.Header{Name: name, Mode: int64(executable), ModTime: date, Uname: "root", Gname: "root", Format: tar.FormatGNU}
			if name == f.name {
				header.Mode, header.Size = int64(f.mode), int64(len(f.content))
			}
			if err := w.WriteHeader(&header); err != nil {
				return nil, err
			}
		}
		if _, err := w.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return gzipped(archive.Bytes()), err
}

func zipOf(files []file, date time.Time) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, f := range files {
		header := zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: date}
		header.SetMode(f.mode)
		member, err := w.CreateHeader(&header)
		if err == nil {
			_, err = member.Write(f.content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return archive.Bytes(), err
}

// gzipped cannot fail, since its level is valid and it writes to memory.
func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, _ = w.Write(content)
	_ = w.Close()
	return packed.Bytes()
}
