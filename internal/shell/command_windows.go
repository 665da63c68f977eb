package shell

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Command returns the command that runs a line in the user's shell.
func Command(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	// cmd.exe does not read the quoting that package exec gives to arguments.
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + line + `"`}
	return command
}

// Detach makes the end of a command's context end all that the command has started.
func Detach(command *exec.Cmd) {
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
}
