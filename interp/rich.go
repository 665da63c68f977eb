package interp

// Rich is one thing to show, in the forms that it has. All but Text may be empty.
type Rich struct {
	Text string // what a terminal shows
	HTML string // a fragment, in which the user's text is escaped
	SVG  string
	PNG  []byte
	// Result marks the value of the cell's last expression. Its forms then lack the label Out[n].
	Result bool
}

// show hands output to the front end, or prints its text if that takes nothing else.
func (s *Session) show(output Rich) {
	if s.options.Show == nil {
		s.print(output.Text)
		return
	}
	s.library.Flush()
	s.options.Show(output)
}
