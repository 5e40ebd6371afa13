//go:build unix

package worker

// findShell leaves it to the PATH.
func findShell(name string) (string, error) { return name, nil }
