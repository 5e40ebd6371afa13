//go:build linux && (amd64 || arm64)

package trace

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// A source starts w.cmd, tells w.started how that went, and passes the command's
// calls to w.report until w.closing is closed. It runs on a thread of its own, which
// ends with it, and so may restrict that thread for good.
type source func(w *Watcher) error

// Watcher watches one command.
type Watcher struct {
	reporter
	cmd     *exec.Cmd
	started chan error
	// waitable is closed once cmd.Wait may be called.
	waitable chan struct{}
	closing  chan struct{}
	// done is closed when the source has ended, and err is set.
	done chan struct{}
	err  error
}

// Start starts cmd, and calls see before each access, while the caller is held.
// Calls of see never overlap. Use the watcher's Wait in place of cmd's, and then Close.
func Start(cmd *exec.Cmd, see func(Access)) (*Watcher, error) {
	from, err := chosenSource()
	if err != nil {
		return nil, err
	}
	return start(from, cmd, see)
}

func start(from source, cmd *exec.Cmd, see func(Access)) (*Watcher, error) {
	w := &Watcher{
		reporter: reporter{see: see}, cmd: cmd, started: make(chan error, 1),
		waitable: make(chan struct{}), closing: make(chan struct{}), done: make(chan struct{}),
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// Until its exec, the child holds a copy of each of our descriptors, its own listener
	// among them. If we were killed just then, it would wait for an answer for ever.
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	if err := w.firstProgram(cmd); err != nil {
		return nil, err
	}
	go onSpareThread(func() {
		defer close(w.done)
		if w.err = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); w.err == nil {
			w.err = survive(func() error { return from(w) })
		}
	})
	var err error
	select {
	case err = <-w.started:
	case <-w.done:
		if len(w.started) == 0 {
			return nil, w.err
		}
		err = <-w.started
	}
	if err != nil {
		_ = w.Close() // the failure to start says more
		return nil, err
	}
	return w, nil
}

// Wait is the command's Wait.
func (w *Watcher) Wait() error {
	select {
	case <-w.waitable:
	case <-w.done:
	}
	return w.cmd.Wait()
}

// Close ends the watching: see is not called after it, and any process that is left
// is killed, or can open no more files. An error means that some accesses were not reported.
func (w *Watcher) Close() error {
	close(w.closing)
	if <-w.done; w.err != nil {
		return fmt.Errorf("watching the command failed: %w", w.err)
	}
	return nil
}

// onSpareThread calls f on a thread that ends with the calling goroutine, and has
// no children: a tracer would take their statuses, and some die with their thread.
func onSpareThread(f func()) {
	runtime.LockOSThread()
	_, err := await(unix.P_ALL, 0, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WNOTHREAD)
	if errors.Is(err, unix.ECHILD) && unix.Gettid() != unix.Getpid() { // Go never ends the main thread
		f()
		return
	}
	// While this thread is held, f gets another.
	defer runtime.UnlockOSThread()
	moved := make(chan struct{})
	go onSpareThread(func() {
		close(moved)
		f()
	})
	<-moved
}

// survive turns a panic of f into an error, so that only the one task fails.
func survive(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return f()
}
