// Package emulator is a terminal for tests: it turns what a program writes into what a person would see.
//
// It knows only the codes that xrepl may write, and shows any other as "�", so that a test on the screen also
// catches a stray one. When its width changes it wraps its lines anew, as tmux does.
package emulator
