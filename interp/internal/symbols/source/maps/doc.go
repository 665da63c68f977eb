// Package maps works on maps of any type.
package maps
