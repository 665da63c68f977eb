package topology

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These keep a route short, and a drawing within 80 columns.
const (
	maxLinks = 8
	maxName  = 20
)

const exampleLink = `"link PCIe: 25 GB/s, 5 us"`

// Parse reads the text of a topology file. The devices' figures that it leaves out are the default's.
func Parse(name, text string) (*Topology, error) { return parseOver(Default(), name, text) }

// parseOver is Parse with the figures of base for those that are left out.
func parseOver(base *Topology, name, text string) (*Topology, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	r := reader{
		Topology: Topology{Name: name, Source: text, Devices: All, Launch: base.Launch, Device: base.Device, Host: base.Host},
		given:    map[string]int{},
	}
	for line := range strings.Lines(text) {
		r.line++
		if err := r.take(line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, r.line, err)
		}
	}
	if r.Tree == nil {
		return nil, fmt.Errorf("%s:%d: no link leads to the host; add one without \"within\", such as %s", name, max(r.line, 1), exampleLink)
	}
	r.devicesLine = r.given["devices"]
	return &r.Topology, nil
}

type reader struct {
	Topology
	line  int
	given map[string]int // the line of each key
}

func (r *reader) take(line string) error {
	line, _, _ = strings.Cut(line, "#")
	line = strings.Join(strings.Fields(line), " ")
	if !utf8.ValidString(line) || strings.ContainsFunc(line, func(c rune) bool { return !unicode.IsPrint(c) }) {
		return errors.New("this is not plain text; save the file as UTF-8")
	}
	if line == "" {
		return nil
	}
	at := strings.IndexAny(line, ":=")
	if at < 0 {
		return fmt.Errorf(`a colon is missing; write lines such as "memory: 2 TB/s" and %s, and start comments with #`, exampleLink)
	}
	written, value := strings.TrimSpace(line[:at]), strings.TrimSpace(line[at+1:])
	key := strings.ToLower(written)
	if earlier, ok := r.given[key]; ok {
		return fmt.Errorf("%.40q is already on line %d; keep one of the two", written, earlier)
	}
	r.given[key] = r.line
	if word, name, _ := strings.Cut(written, " "); strings.EqualFold(word, "link") {
		return r.link(name, value)
	}
	return r.figure(key, value)
}

func (r *reader) figure(key, value string) (err error) {
	switch key {
	case "devices":
		r.Devices, err = parseCount(value)
	case "launch":
		r.Launch, err = seconds.parse(value)
	case "memory":
		r.Device.Memory, err = bandwidth.parse(value)
	case "float16":
		r.Device.Float16, err = arithmetic.parse(value)
	case "float32":
		r.Device.Float32, err = arithmetic.parse(value)
	case "float64":
		r.Device.Float64, err = arithmetic.parse(value)
	case "host memory":
		r.Host.Memory, err = bandwidth.parse(value)
	case "host arithmetic":
		r.Host.Float32, err = arithmetic.parse(value)
		r.Host.Float16, r.Host.Float64 = r.Host.Float32, r.Host.Float32
	default:
		return fmt.Errorf("unknown key %.40q; choose link NAME, devices, launch, memory, float16, float32, float64, host memory or host arithmetic", key)
	}
	return err
}

// link reads "BANDWIDTH, LATENCY", which "shared by N" or "within N" may follow.
func (r *reader) link(name, value string) (err error) {
	parts := strings.Split(strings.TrimSuffix(value, ","), ",")
	switch {
	case name == "" || utf8.RuneCountInString(name) > maxName:
		return fmt.Errorf("a link needs a name of 1 to %d characters, as in %s", maxName, exampleLink)
	case len(r.Links()) == maxLinks:
		return fmt.Errorf("a topology has at most %d links; one line describes all those of a kind", maxLinks)
	case len(parts) < 2 || len(parts) > 3 || decimalComma(value):
		return errors.New(`a link has a bandwidth and a latency with their units, and perhaps "shared by N" or "within N"; commas go between them and in no number, ` +
			`as in "link switch: 24.8 GB/s, 1 us, shared by 4"`)
	}
	l := Link{Name: name, Group: 1}
	if l.Bandwidth, err = bandwidth.parse(parts[0]); err != nil {
		return err
	}
	if l.Latency, err = seconds.parse(parts[1]); err != nil {
		return err
	}
	if len(parts) == 2 {
		return r.addToTree(l)
	}
	scope := strings.ToLower(strings.TrimSpace(parts[2]))
	count, within := strings.CutPrefix(scope, "within ")
	count, shared := strings.CutPrefix(count, "shared by ")
	if within == shared {
		return fmt.Errorf(`%.40q is neither "shared by N" nor "within N"; N is a number of devices, or all`, scope)
	}
	switch l.Group, err = parseCount(count); {
	case err != nil:
		return err
	case shared:
		return r.addToTree(l)
	case r.Shortcut != nil:
		return fmt.Errorf(`only one link can have "within", and %s has; describe the slower one with "shared by"`, r.Shortcut.Name)
	}
	r.Shortcut = &l
	return nil
}

// decimalComma reports whether a comma follows a bare number other than 0, as in "24,8 GB/s".
func decimalComma(value string) bool {
	parts := strings.Split(value, ",")
	return slices.ContainsFunc(parts[:len(parts)-1], func(part string) bool {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		return err == nil && n != 0
	})
}

func (r *reader) addToTree(l Link) error {
	at := 0
	for _, other := range r.Tree {
		small, large := min(l.Group, other.Group), max(l.Group, other.Group)
		if large != All && large%small != 0 {
			return fmt.Errorf("%s is shared by %d and %s by %d; groups lie inside each other, so make the larger a multiple of the smaller",
				l.Name, l.Group, other.Name, other.Group)
		}
		if other.Group <= l.Group {
			at++
		}
	}
	r.Tree = slices.Insert(r.Tree, at, l)
	return nil
}

func parseCount(text string) (int, error) {
	number := strings.TrimSuffix(strings.ToLower(text), " devices")
	if number == "all" {
		return All, nil
	}
	n, err := strconv.ParseInt(number, 10, 32)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%.40q is not a number of devices; write a whole number from 1, or all", text)
	}
	return int(n), nil
}
