//go:build unix

package stdio

import (
	"os/exec"
	"syscall"
)

// isolate gives the server a process group of its own, since launchers such as
// npx and go run start it as their child.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func kill(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it fails only if all have ended
	_ = cmd.Process.Kill()                              // in case it left its group
}
