package bytesize

import (
	"fmt"
	"io"
)

// ReadAll reads a file that holds a kind of text, such as "a script". It stops at the limit, with an error
// that names the file, so a data file or an endless stream that was named by mistake costs little.
func ReadAll(file io.Reader, name, kind string, limit int64) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %s for %s", name, Format(limit), kind)
	}
	return text, err
}
