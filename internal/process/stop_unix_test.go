//go:build unix

package process_test

import (
	"io"
	"os/exec"
	"testing"
	"time"
)

func TestCancellingEndsWhatTheCommandStarted(t *testing.T) {
	// Status 0 must not hide the interruption.
	printed := interrupt(t, exec.Command("/bin/sh", "-c", "trap 'exit 0' TERM; exec 4<&0; (echo ready; read -r line <&4) & wait"))
	if err := printed.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(printed); err != nil {
		t.Errorf("the child still holds the output: %v", err)
	}
}
