package terminal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

const (
	historyVersion = 1
	maxRecalled    = 10000   // cells
	maxLoadedBytes = 4 << 20 // from the end of the file, so that a long history does not slow the start
	maxKeptBytes   = 1 << 20 // of a cell; a larger one would crowd the others out of what is loaded
)

// record is one line of the history file, in JSON. The file is only ever appended to, one record with each
// write, so prompts that share it need no lock. Each record has its own version, so releases can share it too:
// a reader ignores fields and skips versions that it does not know.
type record struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Cell    string    `json:"cell"`
}

// history keeps cells for later prompts. Its errors are warnings, and leave it usable.
type history struct {
	path string // empty once cells cannot be kept
}

// StateFolder returns where xrepl keeps what outlasts a session. It may not exist yet.
func StateFolder() (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "xrepl"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state", "xrepl"), err
}

// openHistory returns the user's history and its latest cells, oldest first.
func openHistory() (*history, []string, error) {
	state, err := StateFolder()
	if err != nil {
		return &history{}, nil, fmt.Errorf("history is not kept: %w", err)
	}
	h := &history{filepath.Join(state, "history.jsonl")}
	cells, err := h.load()
	return h, cells, err
}

func (h *history) load() ([]string, error) {
	data, err := readTail(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, h.giveUp(err)
	}
	var cells []string
	var warning error
	for line := range bytes.Lines(data) {
		var r record
		switch err := json.Unmarshal(line, &r); {
		case err == nil && r.Version == historyVersion:
			// Damage stays in the file for ever, so it is news only until a cell follows it.
			cells, warning = append(cells, r.Cell), nil
		case r.Version <= historyVersion && len(bytes.TrimSpace(line)) > 0:
			warning = fmt.Errorf("the history %s has damaged lines, which are skipped", h.path)
		}
	}
	return cells[max(0, len(cells)-maxRecalled):], warning
}

// readTail returns the whole lines among the last maxLoadedBytes of a file.
func readTail(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	start := max(0, info.Size()-maxLoadedBytes)
	data, err := io.ReadAll(io.NewSectionReader(file, start, info.Size()-start))
	if start > 0 {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return data, err
}

func (h *history) add(cell string, at time.Time) error {
	if h.path == "" {
		return nil
	}
	if len(cell) > maxKeptBytes {
		return fmt.Errorf("the history does not keep a cell of more than %s", bytesize.Format(maxKeptBytes))
	}
	if err := appendRecord(h.path, record{historyVersion, at.UTC().Truncate(time.Second), cell}); err != nil {
		return h.giveUp(err)
	}
	return nil
}

func (h *history) giveUp(cause error) error {
	h.path = ""
	return fmt.Errorf("history is not kept: %w", cause)
}

func appendRecord(path string, r record) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	var line bytes.Buffer
	if endsInMidLine(file) {
		line.WriteByte('\n')
	}
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err = encoder.Encode(r); err == nil {
		_, err = file.Write(line.Bytes())
	}
	return errors.Join(err, file.Close())
}

// endsInMidLine reports whether a crash or a full disk has left a record that would spoil the next one.
func endsInMidLine(file *os.File) bool {
	if _, err := file.Seek(-1, io.SeekEnd); err != nil {
		return false
	}
	var last [1]byte
	n, _ := file.Read(last[:])
	return n == 1 && last[0] != '\n'
}
