//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

var colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestPromptRunsCellsAndSurvivesErrors(t *testing.T) {
	u := atPrompt(t)
	u.finds("xrepl on cpu:4 (as asked)")
	u.runs("a := xp.Arange(20)", 2)
	u.runs("nonsense", 3)
	u.finds("cpu:3   15:20", "undefined")
	u.runs("a.Sum().Int()", 4, "Out[3]: 190")
	u.leaves()
}

func TestCellsAreColoredWhileTypedUnlessRefused(t *testing.T) {
	for _, c := range []struct {
		env, flag string
		colored   bool
	}{{"NO_COLOR=", "auto", true}, {"NO_COLOR=1", "auto", false}, {"NO_COLOR=", "never", false}} {
		u := sitDown(t, prepare(t, "xrepl", "--color", c.flag), c.env)
		u.sees("In [1]: ‸")
		u.runs("a := xp.Arange(4)", 2)
		u.types(`if a[::2] @ "op`, `In [2]: if a[::2] @ "op‸`)
		for _, want := range []string{"\x1b[36mcpu:0", "\x1b[35mif", "\x1b[36m2", "\x1b[32m\"op"} {
			if seen := u.written.String(); strings.Contains(seen, want) != c.colored || colorCode.MatchString(seen) != c.colored {
				t.Errorf("%+v: %q in %q", c, want, seen)
			}
		}
		u.types(ctrlC, "In [2]: ‸")
		u.leaves()
	}
}

func TestCtrlCClearsTheInputOrStopsTheCell(t *testing.T) {
	u := atPrompt(t)
	u.runs("keep := 41", 2)
	u.types("if true {\r", "   ...:     ‸")
	u.types("keep++"+ctrlC, "   ...:     keep++^C", "", "In [2]: ‸")
	u.types(`fmt.Println("spinning"); for {}`+"\r", "spinning", "‸")
	u.types(ctrlC, "In [3]: ‸")
	u.finds("interrupted")
	u.runs("keep + 1", 4, "Out[3]: 42")
	u.leaves()
}

func TestOnlyCtrlDOnAnEmptyCellLeaves(t *testing.T) {
	u := atPrompt(t)
	u.runs(deleteKey+ctrlSpace+"9812"+tmuxHome+deleteKey+ctrlD, 2, "Out[1]: 12")
	u.leaves()
}

func TestACellReadsTheTerminalAndWhatIsTypedAheadIsKept(t *testing.T) {
	u := atPrompt(t)
	u.types(`var n, m int; fmt.Println("n?"); fmt.Scanln(&n)`+";\r", "n?", "‸")
	u.hasTheTerminalBack()
	u.types("40\rfmt.Scanln(&m);\r2\rlen(`\r\tx`) + n + m\rn +", "Out[3]: 45", "", "In [4]: n +‸")
	u.runs(" 1", 5, "Out[4]: 41")
	u.leaves()
}

func TestAnAbandonedReadTakesNoKeys(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can a read of the terminal be called off")
	}
	u := atPrompt(t)
	u.types(`fmt.Println("line?"); bufio.NewReader(os.Stdin).ReadString('\n')`+"\r", "line?", "‸")
	u.types(ctrlC, "In [2]: ‸")
	u.runs("go io.ReadAll(os.Stdin)", 3)
	u.runs("6 * 7", 4, "Out[3]: 42")
	u.leaves()
}

func TestTheModesAreRestoredOnEveryWayOut(t *testing.T) {
	for cell, status := range map[string]int{"exit": 0, "os.Exit(3)": 3} {
		u := atPrompt(t)
		u.types(cell + "\r")
		u.endsWith(status)
	}
	u := atPrompt(t)
	u.must(u.cmd.Process.Signal(syscall.SIGTERM))
	u.endsWith(-1)
}

func TestCtrlZGivesTheTerminalBackUntilTheJobGoesOn(t *testing.T) {
	u := sitDown(t, prepare(t, "sh", "-mc", "xrepl; echo stopped; read line; fg"))
	u.sees("In [1]: ‸")
	u.types("6 *"+ctrlZ, "stopped", "‸")
	u.hasTheTerminalBack()
	u.types("\r", "In [1]: 6 *‸")
	u.runs(" 7", 2, "Out[1]: 42")
	u.leaves()
}

func TestProgramsBorrowTheTerminal(t *testing.T) {
	u := atPrompt(t)
	u.types(`!test -t 0 && echo who && read name && echo "hello $name" && stty -echo`+"\r", "who", "‸")
	u.runs("you", 2, "hello you")
	u.types("!sh -c 'echo waiting; exec sleep 1000'\r", "waiting", "‸")
	u.types(ctrlC, "In [3]: ‸")
	u.leaves()
}

func TestLoadOffersAFileForEditing(t *testing.T) {
	u := atPrompt(t)
	u.must(os.WriteFile(filepath.Join(u.cmd.Dir, "f.go"), []byte("x := 6\r\nx * 7\r\n"), 0o600))
	u.types("%load f.go\r", "In [2]: x := 6", "   ...: x * 7‸")
	u.runs("0", 3, "Out[2]: 420")
	u.leaves()
}

func TestADumbTerminalGetsNoEscapeCodes(t *testing.T) {
	u := atPrompt(t, "TERM=dumb")
	u.types("max(1,\r", "   ...: ‸")
	u.runs("2)", 2, "Out[1]: 2")
	u.leaves()
	if strings.Contains(u.written.String(), "\x1b") {
		t.Errorf("got %q", u.written.String())
	}
}

func TestDemoWaitsForEnterOnATerminal(t *testing.T) {
	u := sitDown(t, prepare(t, "xrepl", "demo"))
	u.finds("Create", "Enter goes on")
	u.types("\r")
	u.finds("Slice", "Enter goes on")
	u.types(ctrlC)
	u.endsWith(130)
}
