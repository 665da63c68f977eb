// Package comments reads the doc comments of a package's source.
package comments
