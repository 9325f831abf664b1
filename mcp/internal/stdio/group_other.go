//go:build !unix

package stdio

import "os/exec"

func isolate(*exec.Cmd) {}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // it fails only if the server has ended
}
