// Package fold shortens text, lists and the names of tasks, for a person to read.
package fold

import (
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
)

// Clip returns at most so many runes of a text, the last of them an ellipsis if any were cut.
func Clip(text string, most int) string {
	if len(text) <= most || utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-1]) + "…"
}

// Few joins the first of many items, and counts the rest.
func Few(items []string, most int) string {
	if len(items) <= most+1 {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:most], ", ") + " and " + english.Plural(len(items)-most, "other", "")
}
