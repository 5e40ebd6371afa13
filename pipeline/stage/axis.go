package stage

import (
	"strings"
	"unicode"

	"github.com/wug/wug/internal/axisfolder"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
)

// AxisFolder returns the name of the folder for one value of an axis: AXIS=VALUE,
// with %XX for what Windows forbids in a name: control characters, / \ < > : " | ? *,
// and a dot or a space at the end. It is the same on every platform, as the lock must be.
func AxisFolder(axis, value string) string { return axisfolder.Name(axis, value) }

// ParseAxisFolder is the inverse of AxisFolder. It reports whether the name is
// that of an axis folder.
func ParseAxisFolder(folder string) (axis, value string, ok bool) { return axisfolder.Parse(folder) }

// IsName reports whether s can name an axis or a parameter. Both become
// environment variables, so the rule is the shell's.
func IsName(s string) bool { return axisfolder.IsAxis(s) }

// CheckName refuses what cannot name a stage of an experiment: the name is a
// folder of results, the start of an input's path, and the left part of --set.
func CheckName(name string) error {
	if name == "" || len(name) > filename.Longest || name[0] == '.' || strings.TrimSpace(name) != name ||
		strings.ContainsAny(name, `/\=`) || strings.ContainsFunc(name, unicode.IsControl) {
		return problem.Errorf("%.40q cannot name a stage", name).
			Hintf(`use at most %d bytes, with no / \ or =, and no dot at the start`, filename.Longest)
	}
	return nil
}
