package topology

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

// Variable is the environment variable that stands in for the argument of Load.
const Variable = "XREPL_TOPOLOGY"

const maxFileBytes = 64 << 10

//go:embed presets
var presets embed.FS

// Presets returns the names of the built-in topologies. The first is the default.
func Presets() []string { return []string{"nvlink", "pcie", "cluster"} }

// Default returns the first preset.
func Default() *Topology { return parsedDefault() }

var parsedDefault = sync.OnceValue(func() *Topology { return preset(Presets()[0]) })

// preset returns nil if there is none of that name.
func preset(name string) *Topology {
	text, err := presets.ReadFile("presets/" + name + ".txt")
	if err != nil {
		return nil
	}
	t, err := parseOver(&Topology{}, name, string(text))
	if err != nil {
		panic(err)
	}
	return t
}

// Load returns the preset of that name, or else reads that file. An empty spec means Variable, else the default.
func Load(spec string) (*Topology, error) {
	if spec = strings.TrimSpace(spec); spec == "" {
		t, err := Load(cmp.Or(strings.TrimSpace(os.Getenv(Variable)), Presets()[0]))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Variable, err)
		}
		return t, nil
	}
	if t := preset(strings.ToLower(spec)); t != nil {
		return t, nil
	}
	file, err := os.Open(spec)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("unknown topology %q: there is no such file; choose %s or a file", spec, strings.Join(Presets(), ", "))
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := bytesize.ReadAll(file, spec, "a topology", maxFileBytes)
	if err != nil {
		return nil, err
	}
	return Parse(spec, string(text))
}
