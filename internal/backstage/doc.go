// Package backstage is what lessons need of an interp.Session beyond its public methods. It lies under both
// packages, so that none of it becomes part of the public interface.
package backstage
