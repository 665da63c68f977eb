package nvrtc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/dynlib"
)

// Need is what a compiler's cubins must run on.
type Need struct {
	Driver        int // the driver's CUDA version, such as 13000; zero for any
	Architectures []int
}

// Find loads the first NVRTC that meets the need.
func Find(need Need) (*Compiler, error) {
	var refusals []error
	for _, path := range dynlib.NVRTC.Candidates(0) {
		c, err := load(path)
		if errors.Is(err, errAbsent) {
			continue
		}
		if err == nil {
			err = c.meets(need)
		}
		if err == nil {
			return c, nil
		}
		refusals = append(refusals, err)
	}
	if len(refusals) > 0 {
		return nil, fmt.Errorf("no usable NVRTC: %w; %s", refusals[0], need.remedy())
	}
	return nil, fmt.Errorf("%w; %s", dynlib.NVRTC.Absent(), need.remedy())
}

func (c *Compiler) meets(need Need) error {
	if need.Driver != 0 && c.major > need.Driver/1000 {
		return fmt.Errorf("%s is version %s, but the driver runs only CUDA %d", c.Path, c.Version, need.Driver/1000)
	}
	for _, architecture := range need.Architectures {
		if c.target(architecture) == 0 {
			return fmt.Errorf("%s, version %s, cannot compile for sm_%d", c.Path, c.Version, architecture)
		}
	}
	return nil
}

func (n Need) remedy() string {
	const oldestOf13 = 75
	if n.Driver != 0 && n.Driver < 12000 {
		return "install NVIDIA's driver 525 or later, and the CUDA toolkit"
	}
	if n.Driver/1000 == 12 || slices.ContainsFunc(n.Architectures, func(a int) bool { return a < oldestOf13 }) {
		return dynlib.NVRTC.Remedy(12)
	}
	return dynlib.NVRTC.Remedy(13)
}
