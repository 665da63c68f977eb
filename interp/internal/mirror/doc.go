// Package mirror finds the run-time type of each type that the checker knows. A compiled package's
// types are looked up, and the user's are made with package rtype. Identical types get one run-time
// type, for as long as the Map lives.
package mirror
