//go:build unix

package shell

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

// Command returns the command that runs a line in the user's shell.
func Command(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-c", line)
}

// Detach makes the end of a command's context end all that the command has started. The command can
// then not read the terminal.
func Detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
