package coherence

import "slices"

// Trial is a series of changes to a directory that can be taken back, at a cost that follows the changes
// and not the directory's size. Trials may nest. No entry may be forgotten while one is open.
type Trial[B any] struct {
	dir             *Directory[B]
	entries, logged int
	fragmented      bool
}

// change is an entry as it was before a trial changed it.
type change[B any] struct {
	index int
	old   Entry[B]
}

// Try opens a trial, which ends with Keep or Undo.
func (d *Directory[B]) Try() Trial[B] {
	d.trials++
	return Trial[B]{d, len(d.Entries), len(d.log), d.fragmented}
}

// Keep ends the trial with its changes in place.
func (t Trial[B]) Keep() {
	if t.dir.trials--; t.dir.trials == 0 {
		t.dir.log = nil
	}
}

// Undo ends the trial with the directory as it was before.
func (t Trial[B]) Undo() {
	d := t.dir
	for _, c := range slices.Backward(d.log[t.logged:]) {
		d.Entries[c.index] = c.old
	}
	if len(d.Entries) > t.entries {
		d.Entries, d.finder = slices.Delete(d.Entries, t.entries, len(d.Entries)), nil
	}
	d.log, d.fragmented = d.log[:t.logged], t.fragmented
	t.Keep()
}

// edit returns an entry that is about to change.
func (d *Directory[B]) edit(entry int) *Entry[B] {
	if d.trials > 0 {
		d.log = append(d.log, change[B]{entry, d.Entries[entry]})
	}
	return &d.Entries[entry]
}

// SetBuffer gives an entry its buffer.
func (d *Directory[B]) SetBuffer(entry int, buffer B) { d.edit(entry).Buffer = buffer }
