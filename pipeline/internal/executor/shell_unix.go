//go:build unix

package executor

// findShell leaves it to the PATH.
func findShell(name string) (string, error) { return name, nil }
