package cli

import (
	"context"
	"os/exec"
)

// shellCommand uses PowerShell, because cmd.exe would expand a variable's text into the command.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", line)
}
