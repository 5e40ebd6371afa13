// Command wug runs reproducible experiments.
package main

import (
	"os"
	"runtime"

	"github.com/wug/wug/internal/cli"
)

func main() {
	// Most commands end before a collection would pay. The collector counts this
	// block as live, and so waits; never touched, it takes no memory.
	ballast := make([]byte, 32<<20)
	status := cli.Main()
	runtime.KeepAlive(ballast)
	os.Exit(status)
}
