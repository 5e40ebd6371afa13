//go:build !linux || !(amd64 || arm64)

package process_test

func playRole(string) bool { return false }
