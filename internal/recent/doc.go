// Package recent has a map that forgets what has not been used for long. It holds what can be made again,
// such as compiled code, so that a long session does not keep all that it has ever made.
package recent
