package job

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"

	"github.com/xrepl-go/xrepl/internal/mpi"
	"github.com/xrepl-go/xrepl/internal/version"
)

// welcome is what the controller tells each rank.
type welcome struct {
	Invitation invitation
	Pinned     bool // the user has chosen the ranks' cores, so they keep them
}

// Member is what a rank tells the controller.
type Member struct {
	Host, Library, Build string
	Process              int
	Lifeline             bool // whether it has reached the controller
}

// build tells this program from others. Commands are encoded by the layout of their types, so two builds that
// claim one version may still misread each other.
func build() string {
	var id []byte
	if program, err := elf.Open("/proc/self/exe"); err == nil {
		defer program.Close()
		if note := program.Section(".note.go.buildid"); note != nil {
			id, _ = note.Data() // without it, the version must do
		}
	}
	return fmt.Sprintf("%s, build %.4x", version.Number, sha256.Sum256(id))
}

// write sends a value after its length, so that read takes nothing of what follows.
func write(link io.Writer, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		_, err = link.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text...))
	}
	return err
}

func read(link io.Reader, value any) error {
	var length uint32
	if err := binary.Read(link, binary.LittleEndian, &length); err != nil {
		return err
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(link, text); err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}

// noteBytes is room for a welcome or a Member. Package remote uses no tag as high as theirs.
const noteBytes, noteTag = 64 << 10, mpi.MaxTag

func send(world *mpi.World, to int, value any) error {
	var note bytes.Buffer
	if err := write(&note, value); err != nil {
		return err
	}
	return world.Send(to, noteTag, note.Bytes()).Wait()
}

func receive(world *mpi.World, from int, value any) error {
	note := make([]byte, noteBytes)
	if err := world.Receive(from, noteTag, note).Wait(); err != nil {
		return err
	}
	return read(bytes.NewReader(note), value)
}
