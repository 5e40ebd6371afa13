// Package axisfolder spells the folder, AXIS=VALUE, that holds the results for
// one value of an axis.
package axisfolder

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var (
	// A percent sign is escaped only where it could be taken for an escape, so
	// that a value such as 50% keeps its spelling.
	needsEscape = regexp.MustCompile(`[/\\<>:"|?*\x00-\x1f\x7f]|[. ]$|%[0-9A-F]{2}`)
	escaped     = regexp.MustCompile(`%[0-9A-F]{2}`)
	axisName    = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// Name returns AXIS=VALUE, with %XX for what Windows forbids in a name. It is the
// same on every platform, as the lock must be.
func Name(axis, value string) string {
	if !strings.ContainsAny(value, `/\<>:"|?*. %`) && !strings.ContainsFunc(value, unicode.IsControl) {
		return axis + "=" + value
	}
	return axis + "=" + needsEscape.ReplaceAllStringFunc(value, func(s string) string {
		return fmt.Sprintf("%%%02X%s", s[0], s[1:])
	})
}

// Parse is the inverse of Name. It reports whether the name is
// that of an axis folder.
func Parse(folder string) (axis, value string, ok bool) {
	axis, value, ok = strings.Cut(folder, "=")
	if !ok || !IsAxis(axis) {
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

// IsAxis reports whether s can name an axis. An axis becomes an environment
// variable, so the rule is the shell's.
func IsAxis(s string) bool { return axisName.MatchString(s) }
