// Package cursor says what kind of place the end of an unfinished cell is, and makes a whole cell of it
// for the type checker.
//
// It works on tokens. Of each block that is still open it keeps the heading and the finished statements;
// all else that is unfinished, such as a call round a function literal, is left out.
package cursor
