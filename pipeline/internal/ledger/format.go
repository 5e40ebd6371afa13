package ledger

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/pipeline/internal/readset"
)

const (
	lockHeading     = "wug lock "
	manifestHeading = "wug manifest "
	// These versions are written, and the earlier ones are read too.
	lockVersion     = 1
	manifestVersion = 2
	indent          = "  "
)

// Lock returns the text of the ledger as a lock.
func (l Ledger) Lock() []byte { return l.format(fmt.Sprint(lockHeading, lockVersion), false) }

// Manifest returns the text of the ledger as a manifest.
func (l Ledger) Manifest() []byte {
	text := l.format(fmt.Sprint(manifestHeading, manifestVersion), true)
	return append(text, trailer(text)...)
}

func trailer(text []byte) []byte { return fmt.Appendf(nil, "end %08x\n", crc32.ChecksumIEEE(text)) }

// Sorted returns the entries by stage name, and then by axis values.
func (l Ledger) Sorted() []*Entry {
	return slices.SortedFunc(maps.Values(l), func(a, b *Entry) int {
		if c := strings.Compare(a.Stage, b.Stage); c != 0 {
			return c
		}
		return filename.Compare(a.ID, b.ID)
	})
}

func (l Ledger) format(heading string, local bool) []byte {
	text := append(make([]byte, 0, 256*len(l)), heading+"\n"...)
	if local {
		text = l.appendReadSets(text)
	}
	for entries := l.Sorted(); len(entries) > 0; {
		head := entries[0].appendHead(nil, local)
		n := 1
		for n < len(entries) && (entries[n].Recipe == entries[n-1].Recipe || bytes.Equal(head, entries[n].appendHead(nil, local))) {
			n++
		}
		text = appendBlock(append(text, head...), entries[:n], local)
		entries = entries[n:]
	}
	return text
}

// appendReadSets writes each distinct one once.
func (l Ledger) appendReadSets(text []byte) []byte {
	sets := map[artifacts.Digest]*readset.Set{}
	for _, e := range l {
		for _, s := range e.Reads {
			sets[s.Digest()] = s
		}
	}
	for _, d := range slices.SortedFunc(maps.Keys(sets), func(a, b artifacts.Digest) int { return bytes.Compare(a[:], b[:]) }) {
		text = fmt.Appendf(text, "set %s %s\n", d.Short(), sets[d].Text())
	}
	return text
}

func (r *Recipe) appendHead(text []byte, local bool) []byte {
	text = appendLine(text, "\n", "stage", r.Stage)
	return appendParams(r.appendCommand(text, indent, local), indent, r.Params)
}

// appendBlock writes the inputs that all entries share, and then each entry.
func appendBlock(text []byte, entries []*Entry, local bool) []byte {
	shared := sortedSets(entries[0].Inputs)
	for _, e := range entries[1:] {
		shared = slices.DeleteFunc(shared, func(s *Set) bool { return !slices.ContainsFunc(e.Inputs, s.equal) })
	}
	for _, set := range shared {
		text = set.appendTo(text)
	}
	for _, e := range entries {
		text = appendLine(text, "", "task", e.ID)
		if local {
			text = appendLine(text, indent, "key", e.Key.String())
			text = appendLine(text, indent, "took", strconv.FormatInt(int64(e.Took), 10))
			for _, s := range e.Reads {
				text = appendLine(text, indent, "reads", s.Digest().Short())
			}
			if e.Kept {
				text = appendLine(text, indent, "kept", "")
			}
		}
		text = appendParams(text, indent, e.AxisParams)
		for _, set := range sortedSets(e.Inputs) {
			if !slices.ContainsFunc(shared, set.equal) {
				text = set.appendTo(text)
			}
		}
		text = appendFiles(appendLine(text, indent, "output", ""), indent+indent, e.Outputs)
	}
	return text
}

func sortedSets(sets []*Set) []*Set {
	sets = slices.Clone(sets)
	slices.SortFunc(sets, func(a, b *Set) int {
		if c := strings.Compare(a.From, b.From); c != 0 {
			return c
		}
		// By name rather than by digest, so that new contents move no line.
		return slices.CompareFunc(a.Files, b.Files, func(f, g artifacts.File) int { return strings.Compare(f.Path, g.Path) })
	})
	return slices.CompactFunc(sets, (*Set).equal)
}

func (s *Set) equal(o *Set) bool { return s == o || s.From == o.From && s.Digest() == o.Digest() }

func (s *Set) appendTo(text []byte) []byte {
	return appendFiles(appendLine(text, indent, "input", s.From), indent+indent, s.Files)
}

func (r *Recipe) appendCommand(text []byte, indent string, local bool) []byte {
	optional := func(word, value string) {
		if value != "" {
			text = appendLine(text, indent, word, value)
		}
	}
	optional("uses", r.Uses)
	optional("run", r.Run)
	optional("shell", r.Shell)
	if local {
		optional("code", r.Code)
		for _, tool := range r.Tools {
			text = appendLine(text, indent, "tool "+tool.Value, tool.Name)
		}
	}
	for _, variable := range r.Env {
		text = appendLine(text, indent, "env "+variable.Value, variable.Name)
	}
	for _, pattern := range r.Writes {
		text = appendLine(text, indent, "writes", pattern)
	}
	return text
}

func appendParams(text []byte, indent string, params []Pair) []byte {
	for _, p := range params {
		text = append(append(append(text, indent...), "param "...), p.Name...)
		text = append(append(append(text, ' '), p.Value...), '\n')
	}
	return text
}

func appendFiles(text []byte, indent string, files []artifacts.File) []byte {
	const usualLine = 112
	text = slices.Grow(text, len(files)*usualLine)
	for _, f := range files {
		text = append(hex.AppendEncode(append(text, indent...), f.Digest[:]), ' ')
		mode := "-"
		if f.Executable {
			mode = "x"
		}
		text = appendLine(strconv.AppendInt(text, f.Size, 10), " ", mode, f.Path)
	}
	return text
}

// appendLine ends a line with free text, which is quoted if it would not read back.
func appendLine(text []byte, indent, word, free string) []byte {
	text = append(append(text, indent...), word...)
	switch {
	case free == "":
	case free[0] == '"' || strings.TrimSpace(free) != free || !utf8.ValidString(free) || strings.ContainsFunc(free, unicode.IsControl):
		text = strconv.AppendQuote(append(text, ' '), free)
	default:
		text = append(append(text, ' '), free...)
	}
	return append(text, '\n')
}
