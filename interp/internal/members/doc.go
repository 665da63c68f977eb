// Package members lists what a cell may write after a dot. Completion, ?name and the suggestions for wrong names
// all offer the same ones.
package members
