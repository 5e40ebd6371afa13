package glob

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// IsCache reports whether a file or folder is a store, a repository or a cache that
// a program keeps beside the real files. It is no input or output unless it is named.
func IsCache(file string) bool {
	name := filepath.Base(file)
	return name == ".wug" || name == ".git" || name == "__pycache__" || name == ".DS_Store"
}

// litter has the patterns of what is left behind by looking at files or editing them.
var litter = []string{
	// Editors: backups, autosaves, locks and swap files.
	"*~", "#*#", ".#*", ".*.sw[a-p]", ".*.kate-swp", "*.asv", ".idea", ".vscode", ".spyproject",
	// Notebooks, R and Python's checkers.
	".ipynb_checkpoints", ".virtual_documents", ".Rhistory", ".Rapp.history", ".RData", ".Rproj.user",
	".pytest_cache", ".mypy_cache", ".ruff_cache",
	// Spreadsheets: the locks of Excel and LibreOffice.
	"~$*", ".~lock.*#",
	// Desktops and file systems.
	"._*", "__MACOSX", ".AppleDouble", ".Spotlight-V100", ".Trashes", ".fseventsd", ".localized", "Icon\r",
	"[Tt]humbs.db", "[Dd]esktop.ini", "$RECYCLE.BIN", "*:Zone.Identifier", ".directory", ".Trash-*", ".nfs0*", ".fuse_hidden*",
}

// IsLitter reports whether a name is that of a cache, or of what editors, notebooks,
// spreadsheets and desktops leave behind. It is no input unless it is named.
func IsLitter(name string) bool {
	if name == "" || isPlain(name) {
		return false
	}
	return IsCache(name) || slices.ContainsFunc(litter, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are well formed
		return matches
	})
}

// isPlain spares nearly every file of a large folder the patterns.
func isPlain(name string) bool {
	switch path.Ext(name) {
	case ".asv", ".db", ".ini", ".Identifier":
		return false
	}
	return !strings.ContainsAny(name[:1], ".#~_$") && !strings.ContainsAny(name[len(name)-1:], "~\r")
}
