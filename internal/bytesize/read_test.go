package bytesize

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
)

func TestReadAllTakesUpToItsLimitAndNoMore(t *testing.T) {
	if text, err := ReadAll(strings.NewReader("four"), "a.txt", "a word", 4); string(text) != "four" || err != nil {
		t.Errorf("got %q and %v", text, err)
	}
	if _, err := ReadAll(rand.Reader, "noise", "a word", 1024); fmt.Sprint(err) != "noise is larger than the limit of 1 KiB for a word" {
		t.Errorf("got %v", err)
	}
}
