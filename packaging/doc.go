// Packaging builds what a release hands out: an archive for each platform, a Debian package for each Linux one, and
// their checksums. "make dist" runs it in the module's root:
//
//	go run ./packaging FOLDER [OS/ARCH]...
//
// It needs only Go and git. The same commit and release of Go give the same bytes on any machine: nothing is
// compiled by a C compiler, no path enters a binary, and every file has the commit's time, or SOURCE_DATE_EPOCH.
//
// The man page and the completions lie in this folder. A test in cmd/xrepl holds them to the real commands and flags.
package main
