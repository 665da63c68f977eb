// Package editor lets a person type a cell of several lines at a terminal.
//
// It stands on readline's lower half: the Terminal, which sets raw mode and decodes keys, and the RuneBuffer, which
// holds the text, the cursor and what was killed. Readline's upper half knows only one line of narrow characters, so
// what keys mean and what the screen shows are decided here. A key goes one way:
//
//	keyboard  takes pastes out of the input, and renames the keys that readline does not know
//	draft     the cell being typed: editing, indentation, recall, search and completion, with no terminal
//	frame     the rows that show a draft at a size
//	screen    the escape codes that turn the last frame into the next
//
// Only during [Editor.Read] is the terminal raw, and only then is it read. No character of a cell reaches the
// terminal unless it is printable.
package editor
