// Package shell reads file names and arguments as people type them, and starts the system's shell.
//
// Splitting knows quotes, backslashes and ~, and nothing else: no word is ever run or expanded further.
package shell
