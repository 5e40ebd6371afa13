// Package fingerprint digests the code behind a package, so that a task's key
// changes when that code does and at no other time.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

// Program is the code from which a binary was built.
type Program struct {
	// Module is the path of the module whose folders Source holds.
	Module string
	Source fs.FS
	// Build gives the versions of Go and of the other modules.
	Build *debug.BuildInfo
	// Needs lists the modules that each other module imports, which Build
	// does not record.
	Needs map[string][]string
}

// Code is all that decides what a package does.
type Code struct {
	Go string
	// Files holds the SHA-256 of each file of the package and of those that it
	// imports, whatever their build tags, so that all platforms agree.
	Files map[string][sha256.Size]byte
	// Modules holds the version of each other module that they use.
	Modules map[string]string
}

// Digest returns the fingerprint, in hexadecimal.
func (c *Code) Digest() string {
	text := fmt.Appendf(nil, "%s\n", c.Go)
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		text = fmt.Appendf(text, "file %q %x\n", name, c.Files[name])
	}
	for _, name := range slices.Sorted(maps.Keys(c.Modules)) {
		text = fmt.Appendf(text, "module %q %q\n", name, c.Modules[name])
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// Code returns the code of the package in a folder of p.Source.
func (p Program) Code(dir string) (*Code, error) {
	w := walk{Program: p, seen: map[string]bool{}, code: &Code{
		Go: p.Build.GoVersion, Files: map[string][sha256.Size]byte{}, Modules: map[string]string{},
	}}
	if err := w.addImport(path.Join(p.Module, dir)); err != nil {
		return nil, fmt.Errorf("fingerprinting %s: %w", dir, err)
	}
	return w.code, nil
}

type walk struct {
	Program
	seen map[string]bool // import paths
	code *Code
}

func (w *walk) addImport(importPath string) error {
	if w.seen[importPath] {
		return nil
	}
	w.seen[importPath] = true
	if dir, ok := strings.CutPrefix(importPath, w.Module+"/"); ok {
		return w.addFolder(dir, true)
	}
	module := moduleOf(w.Build, importPath)
	if module == nil { // the standard library
		return nil
	}
	version, err := versionOf(module)
	if err != nil {
		return err
	}
	w.code.Modules[module.Path] = version
	for _, needed := range w.Needs[module.Path] {
		if err := w.addImport(needed); err != nil {
			return err
		}
	}
	return nil
}

// addFolder adds a package with the folders of data that it may embed.
func (w *walk) addFolder(dir string, imported bool) error {
	entries, err := fs.ReadDir(w.Source, dir)
	if err != nil {
		return err
	}
	isGo := func(e fs.DirEntry) bool { return path.Ext(e.Name()) == ".go" }
	if !imported && slices.ContainsFunc(entries, isGo) {
		return nil // another package, which counts only if it is imported
	}
	for _, e := range entries {
		switch name := path.Join(dir, e.Name()); {
		case e.Name() == "testdata", strings.HasSuffix(name, "_test.go"):
		case e.IsDir():
			err = w.addFolder(name, false)
		default:
			err = w.addFile(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) addFile(name string) error {
	data, err := fs.ReadFile(w.Source, name)
	if err != nil {
		return err
	}
	w.code.Files[name] = sha256.Sum256(data)
	if path.Ext(name) != ".go" {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, data, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // it has parsed as a string
		if err := w.addImport(importPath); err != nil {
			return err
		}
	}
	return nil
}
