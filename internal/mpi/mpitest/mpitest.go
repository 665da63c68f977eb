package mpitest

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

// Launcher returns the words of a command that starts so many ranks. Without XREPL_TEST_MPI it skips the test.
func Launcher(t testing.TB, ranks int) []string {
	t.Helper()
	words := strings.Fields(os.Getenv("XREPL_TEST_MPI"))
	if len(words) == 0 {
		t.Skip(`it needs MPI: set XREPL_TEST_MPI to a launcher, such as "mpirun --oversubscribe"`)
	}
	return append(words, "-n", strconv.Itoa(ranks))
}
