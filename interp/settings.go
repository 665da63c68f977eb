package interp

import (
	"fmt"
	"strconv"
)

// maxPrecision is enough digits for any float64 near 1.
const maxPrecision = 17

// settings is what magics switch.
type settings struct {
	status   bool // whether cells show tables, changes and traffic
	lazy     bool // whether named arrays stay Pending
	decimals *int // of the floats that are shown; nil is the default
}

func (c command) onOrOff(setting *bool) error {
	if c.text != "on" && c.text != "off" {
		return fmt.Errorf("%s takes on or off, but got %q", c.name, c.text)
	}
	*setting = c.text == "on"
	return nil
}

func (s *Session) setStatus(c command) error { return c.onOrOff(&s.status) }

func (s *Session) setLazy(c command) error {
	err := c.onOrOff(&s.lazy)
	if err == nil {
		s.keepForSave(c.name + " " + c.text) // it decides what is fused, and what moves when
	}
	return err
}

func (s *Session) setPrecision(c command) error {
	if c.text == "" {
		s.decimals = nil
		s.print("floats are shown with their default digits")
		return nil
	}
	n, err := strconv.Atoi(c.text)
	if err != nil || n < 0 || n > maxPrecision {
		return fmt.Errorf("%%precision takes a number of digits from 0 to %d, but got %q", maxPrecision, c.text)
	}
	s.decimals = &n
	return nil
}
