package interp

import (
	"fmt"
	"strings"
)

func page(signature, prose string) string {
	return strings.TrimSpace(signature + "\n    " + strings.ReplaceAll(strings.TrimSpace(prose), "\n", "\n    "))
}

func (s *Session) explainName(c command) error {
	if m, ok := findMagic(c.text); ok {
		s.print(m.page())
		return nil
	}
	if text := s.Inspect(c.text, len(c.text)); text != "" {
		s.print(text)
		return nil
	}
	return fmt.Errorf("undefined: %s", c.text)
}

func nearest(name string, names []string) string {
	for _, other := range names {
		if strings.HasPrefix(other, name) {
			return other
		}
	}
	return ""
}
