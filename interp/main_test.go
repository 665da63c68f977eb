package interp_test

import (
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/machine"
)

// These are the devices of every test that asks for no others.
const (
	usualDevices = "cpu:2"
	usualMemory  = 8 << 20
)

func TestMain(m *testing.M) {
	if err := engine.Configure(usualDevices, usualMemory); err != nil {
		log.Fatal(err)
	}
	os.Exit(m.Run())
}

// onDevices installs new, empty devices until the test ends.
func onDevices(t testing.TB, spec string, memory int64) {
	t.Helper()
	install := func(spec string, memory int64) {
		m, err := machine.Open(spec, memory)
		if err == nil {
			err = engine.Install(m)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	install(spec, memory)
	t.Cleanup(func() { install(usualDevices, usualMemory) })
}

func inTempDir(t *testing.T) string {
	folder := t.TempDir()
	t.Chdir(folder)
	return folder
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

func needsShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a POSIX shell")
	}
	t.Setenv("SHELL", "/bin/sh")
}
