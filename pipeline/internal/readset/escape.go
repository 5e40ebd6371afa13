package readset

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// escape writes each byte of a name that is not UTF-8, which JSON would lose, as two hex
// digits after a NUL, which no name has.
func escape(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var escaped strings.Builder
	for name != "" {
		c, size := utf8.DecodeRuneInString(name)
		if c == utf8.RuneError && size == 1 {
			fmt.Fprintf(&escaped, "\x00%02x", name[0])
		} else {
			escaped.WriteRune(c)
		}
		name = name[size:]
	}
	return escaped.String()
}

func unescape(name string) string {
	before, after, found := strings.Cut(name, "\x00")
	if !found || len(after) < 2 {
		return name
	}
	original, _ := hex.DecodeString(after[:2]) // a damaged name is that of no file
	return before + string(original) + unescape(after[2:])
}

// respelled returns a copy of the set with each name from the disk spelled another way.
func (s *Set) respelled(spell func(string) string) *Set {
	c := *s
	c.Groups = slices.Clone(s.Groups)
	for i := range c.Groups {
		g := &c.Groups[i]
		g.Dir, g.Reads = spell(g.Dir), slices.Clone(g.Reads)
		for j, read := range g.Reads {
			g.Reads[j].Path, g.Reads[j].Filter = spell(read.Path), spell(read.Filter)
		}
	}
	return &c
}
