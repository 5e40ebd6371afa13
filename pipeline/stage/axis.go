package stage

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
)

var (
	// A percent sign is escaped only where it could be taken for an escape, so
	// that a value such as 50% keeps its spelling.
	needsEscape = regexp.MustCompile(`[/\\<>:"|?*\x00-\x1f\x7f]|[. ]$|%[0-9A-F]{2}`)
	escaped     = regexp.MustCompile(`%[0-9A-F]{2}`)
	axisName    = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// AxisFolder returns the name of the folder for one value of an axis: AXIS=VALUE,
// with %XX for what Windows forbids in a name: control characters, / \ < > : " | ? *,
// and a dot or a space at the end. It is the same on every platform, as the lock must be.
func AxisFolder(axis, value string) string {
	if !strings.ContainsAny(value, `/\<>:"|?*. %`) && !strings.ContainsFunc(value, unicode.IsControl) {
		return axis + "=" + value
	}
	return axis + "=" + needsEscape.ReplaceAllStringFunc(value, func(s string) string {
		return fmt.Sprintf("%%%02X%s", s[0], s[1:])
	})
}

// ParseAxisFolder is the inverse of AxisFolder. It reports whether the name is
// that of an axis folder.
func ParseAxisFolder(folder string) (axis, value string, ok bool) {
	axis, value, ok = strings.Cut(folder, "=")
	if !ok || !IsName(axis) {
		return "", "", false
	}
	if !strings.Contains(value, "%") {
		return axis, value, true
	}
	return axis, escaped.ReplaceAllStringFunc(value, func(s string) string {
		b, _ := strconv.ParseUint(s[1:], 16, 8) // the pattern admits only hexadecimal
		return string([]byte{byte(b)})
	}), true
}

// IsName reports whether s can name an axis or a parameter. Both become
// environment variables, so the rule is the shell's.
func IsName(s string) bool { return axisName.MatchString(s) }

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
