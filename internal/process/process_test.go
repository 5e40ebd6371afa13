package process_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/wug/wug/internal/process"
)

// TestMain lets the test binary stand for a command, on any system.
func TestMain(m *testing.M) {
	switch os.Getenv("ACT") {
	case "succeed":
	case "fail":
		os.Exit(3)
	case "wait":
		fmt.Println("ready")
		_, _ = io.Copy(io.Discard, os.Stdin)
	default:
		if !playRole(os.Getenv("ACT")) {
			m.Run()
		}
	}
}

func act(t *testing.T, how string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("ACT", how)
	return exec.Command(self)
}

func run(ctx context.Context, cmd *exec.Cmd) error {
	var guard process.Guard
	defer guard.Close()
	return guard.Run(ctx, cmd)
}

// interrupt runs a command whose input never ends, and cancels it once it prints.
// It returns the rest of the output, which ends when nothing is left to write it.
func interrupt(t *testing.T, cmd *exec.Cmd) *os.File {
	pipe := func() (r, w *os.File) {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = w.Close(), r.Close() })
		return r, w
	}
	cmd.Stdin, _ = pipe()
	printed, out := pipe()
	defer out.Close()
	cmd.Stdout = out
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_, _ = printed.Read(make([]byte, 1))
	}()
	if err := run(ctx, cmd); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the interruption", err)
	}
	return printed
}

func TestExitStatus(t *testing.T) {
	for how, want := range map[string]string{"succeed": "<nil>", "fail": "exit status 3"} {
		if err := run(t.Context(), act(t, how)); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", how, err, want)
		}
	}
}

func TestNothingStartsOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	cmd := act(t, "succeed")
	if err := run(ctx, cmd); !errors.Is(err, context.Canceled) || cmd.Process != nil {
		t.Errorf("got %v, and the process %v", err, cmd.Process)
	}
}

func TestCancellingEndsTheCommand(t *testing.T) {
	cmd := act(t, "wait")
	if interrupt(t, cmd); cmd.ProcessState.Success() {
		t.Error("the command ended by itself")
	}
}
