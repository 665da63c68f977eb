// Package checkpoint writes and reads the file of %checkpoint, which docs/checkpoints.md specifies. It knows the archive,
// the manifest and the arrays. The code and the Go values pass through it as text and bytes.
//
// A file that was ever written must open for ever. So the manifest's types are the format: they use words where the
// program has numbered constants, and share nothing with the types of other packages. A change that an older reader
// would misread needs a new version, and the stored samples of the earlier ones stay.
//
// [Write] replaces a file only with a complete one, and changes no array but to compute it. [Read] believes nothing
// before the checksum of the whole file is right, and even then checks each number before it acts on it.
// Elements stream both ways.
package checkpoint
