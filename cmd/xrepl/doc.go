// Xrepl is a Go prompt and script runner for arrays whose blocks lie on several GPUs, or on CPU devices.
//
// Run "xrepl demo" to see it at work, and "xrepl help" for its commands and flags. The manual's page is
// docs/command-line.md.
package main
