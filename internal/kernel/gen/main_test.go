package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for path, text := range templates {
		want, err := render(path, text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(filepath.Join("../../..", path)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run go generate ./... (%v)", path, err)
		}
	}
}
