// Command dist builds the archives of a release, with their checksums. The same commit
// gives the same bytes in any folder, at any time. Run it from the module's root. It knows
// wug only as a program, and imports nothing else of this module.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const allTargets = "darwin/amd64,darwin/arm64,linux/amd64,linux/arm64,windows/amd64,windows/arm64"

func main() {
	dir := flag.String("o", "dist", "the folder to write to")
	targets := flag.String("targets", allTargets, "the platforms to build for")
	flag.Parse()
	if err := run(*dir, strings.Split(*targets, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(dir string, targets []string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		system, arch, _ := strings.Cut(target, "/")
		name, data, err := platform{system, arch}.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
		fmt.Println(filepath.Join(dir, name))
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o666)
}

type platform struct{ system, arch string }

func (p platform) archive() (name string, data []byte, err error) {
	binary, err := p.build()
	if err != nil {
		return "", nil, err
	}
	notices, err := p.notices()
	if err != nil {
		return "", nil, err
	}
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return "", nil, err
	}
	name = "wug-" + p.system + "-" + p.arch
	members := []member{{name + "/wug", 0o755, binary}, {name + "/LICENSE", 0o644, licence}, {name + "/NOTICES", 0o644, notices}}
	if p.system == "windows" {
		members[0].name += ".exe"
		data, err = zipped(members)
		return name + ".zip", data, err
	}
	data, err = tarred(members)
	return name + ".tar.gz", data, err
}

func (p platform) build() ([]byte, error) {
	scratch, err := os.MkdirTemp("", "wug-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "wug")
	if _, err := p.goCommand("build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", path, "./cmd/wug"); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// notices gathers the licences of Go and of each module in the binary, most of
// which ask to go with it.
func (p platform) notices() ([]byte, error) {
	modules, err := p.goCommand("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/wug")
	if err != nil {
		return nil, err
	}
	root, err := p.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines("Go " + root + modules))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := strings.ToUpper(entry.Name()); !entry.IsDir() && (strings.HasPrefix(name, "LICEN") || strings.HasPrefix(name, "NOTICE") || strings.HasPrefix(name, "COPYING")) {
				licence, err := os.ReadFile(filepath.Join(dir, entry.Name()))
				if err != nil {
					return nil, err
				}
				text = fmt.Appendf(text, "==== %s: %s ====\n\n%s\n", module, entry.Name(), licence)
			}
		}
	}
	return text, nil
}

// goCommand sets aside whatever the builder's own settings would change.
func (p platform) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(cmd.Environ(), "GOOS="+p.system, "GOARCH="+p.arch, "CGO_ENABLED=0", "GOFLAGS=-mod=readonly", "GOAMD64=v1", "GOARM64=v8.0", "GOWORK=off")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return string(out), err
}
