package lessons

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/lessons/judge"
	"github.com/xrepl-go/xrepl/internal/machine"
	"github.com/xrepl-go/xrepl/internal/topology"
)

// parseFrontMatter sets l.machine. It returns the text with empty lines in place of the front matter.
func (l *lesson) parseFrontMatter(text string) (string, error) {
	l.machine = judge.Machine{Devices: "cpu:4", Memory: 1 << 30, Topology: "nvlink"}
	lines := strings.Split(text, "\n")
	isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if start < 0 || !isRule(lines[start]) {
		return text, nil
	}
	end := start + 1 + slices.IndexFunc(lines[start+1:], isRule)
	if end == start {
		return "", l.errorAt(start+1, "the settings are never closed; end them with a line of ---")
	}
	for i := start + 1; i < end; i++ {
		if line, _, _ := strings.Cut(lines[i], "#"); strings.TrimSpace(line) != "" {
			key, value, _ := strings.Cut(line, ":")
			if err := l.set(strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t\"'")); err != nil {
				return "", l.errorAt(i+1, "%v", err)
			}
		}
	}
	return strings.Repeat("\n", end+1) + strings.Join(lines[end+1:], "\n"), nil
}

func (l *lesson) set(key, value string) (err error) {
	m := &l.machine
	switch {
	case !slices.Contains([]string{"devices", "memory", "topology"}, key):
		return fmt.Errorf(`unknown setting %q; there are devices, memory and topology, as in "devices: cpu:4"`, key)
	case value == "":
		return errors.New("write a value after the colon, or leave the line out")
	case key == "devices":
		m.Devices = strings.ToLower(value)
		return machine.Check(value)
	case key == "memory":
		m.Memory, err = machine.ParseMemory(value)
		return err
	}
	if m.Topology = value; !m.Preset() {
		if m.TopologyText, err = readFile(l.folder, value); err != nil {
			return fmt.Errorf("%w; a topology is %s or a file in the lesson's folder", err, strings.Join(topology.Presets(), ", "))
		}
	}
	_, err = m.Model()
	return err
}
