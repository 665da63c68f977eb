package host

import "os"

// readable is true, since Ctrl-C itself ends a read from a Windows console.
func readable(*os.File) bool { return true }
