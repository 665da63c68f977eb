package machine

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

// MaxDevices is the most devices that a spec can ask for.
const MaxDevices = 1024

// The environment variables that stand in for the arguments of Open.
const (
	DevicesVariable = "XREPL_DEVICES"
	MemoryVariable  = "XREPL_DEVICE_MEMORY"
)

type kind string

const (
	auto  kind = "auto"
	gpus  kind = "gpu"
	cpus  kind = "cpu"
	dries kind = "dry"
)

// request is a spec, read.
type request struct {
	kind  kind
	count int // 0 if the spec gives none
}

func (r request) String() string {
	if r.count == 0 {
		return string(r.kind)
	}
	return fmt.Sprintf("%s:%d", r.kind, r.count)
}

// Check reports what is wrong with the syntax of a spec, or of DevicesVariable if the spec is empty.
// It opens nothing.
func Check(spec string) error {
	_, err := resolve(spec)
	return err
}

func resolve(spec string) (request, error) {
	if strings.TrimSpace(spec) != "" {
		return parse(spec)
	}
	r, err := parse(cmp.Or(strings.TrimSpace(os.Getenv(DevicesVariable)), string(auto)))
	if err != nil {
		return r, fmt.Errorf("%s: %w", DevicesVariable, err)
	}
	return r, nil
}

func parse(spec string) (request, error) {
	name, number, counted := strings.Cut(strings.ToLower(spec), ":")
	r := request{kind: kind(strings.TrimSpace(name))}
	if r.kind != gpus && r.kind != cpus && r.kind != dries && (r.kind != auto || counted) {
		return r, fmt.Errorf("unknown devices %q; choose auto, gpu, gpu:N, cpu:N or dry:N", spec)
	}
	if counted {
		count, err := strconv.Atoi(strings.TrimSpace(number))
		if err != nil || count < 1 || count > MaxDevices {
			return r, fmt.Errorf("in %q, what follows the colon is the number of devices, from 1 to %d", spec, MaxDevices)
		}
		r.count = count
	}
	return r, nil
}

// ParseMemory reads a device's memory limit, such as "64MiB". An empty text means MemoryVariable, and
// without that the result is 0, for the default.
func ParseMemory(text string) (int64, error) {
	source := ""
	if text == "" {
		text, source = strings.TrimSpace(os.Getenv(MemoryVariable)), MemoryVariable+": "
	}
	if text == "" {
		return 0, nil
	}
	memory, err := bytesize.Parse(text)
	if err != nil {
		return 0, fmt.Errorf("%s%w", source, err)
	}
	if memory == 0 {
		return 0, fmt.Errorf("%sa device needs more memory than %q", source, text)
	}
	return memory, nil
}
