// Package readset holds what a command was seen to read besides its inputs, and checks
// whether that is still so. docs/formats.md specifies it.
package readset

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/packages"
)

// Set is a part of what one task read. It does not change. A task has one for installed
// software, which most tasks of a stage share, and one for all else.
type Set struct {
	About
	Groups []Group `json:"groups"`

	text   []byte
	digest artifacts.Digest
}

// About is what holds for a whole set.
type About struct {
	// Machine stands for the machine that it was made on, or is "" once it has left there.
	Machine string `json:"machine,omitempty"`
	// Partial says that the command could not be watched, or not all of it.
	Partial bool `json:"partial,omitempty"`
	// Modules are the top-level Python modules that were imported, for the filter OnlyModules.
	Modules []string `json:"modules,omitempty"`
}

// Group is the reads that have one anchor and one package.
type Group struct {
	Anchor
	// Package is zero for what no package owns.
	Package packages.Package `json:"package,omitzero"`
	Reads   []Read           `json:"reads"`
}

// Read is one thing that a command asked of the disk, and the answer.
type Read struct {
	Question
	Answer
	// Ran says that the file was run as a program.
	Ran bool `json:"ran,omitempty"`
}

// Question is what a command wanted to know of a path below an anchor.
type Question struct {
	Path string `json:"path"`
	How  How    `json:"how,omitempty"`
	// Filter narrows a listing to the names with an extension, or to OnlyModules.
	Filter string `json:"filter,omitempty"`
}

// How is a kind of question.
type How string

// The kinds of question.
const (
	Contents How = ""
	Presence How = "presence"
	Listing  How = "listing"
)

// OnlyModules is the filter for a folder that Python searches, where a new name counts
// only if it could take the place of a module that was imported.
const OnlyModules = "modules"

// Answer is what was there. Digest is that of a file's contents or of a folder's names.
type Answer struct {
	Is     Thing            `json:"is,omitempty"`
	Size   int64            `json:"size,omitempty"`
	Digest artifacts.Digest `json:"digest,omitzero"`
}

// Thing is what a path led to.
type Thing string

// The things.
const (
	File    Thing = ""
	Folder  Thing = "folder"
	Missing Thing = "missing"
	// Base is a program of the base system, whose version does not count.
	Base Thing = "base"
	// Unknown is never so again: it changed while the task ran, or is kept private.
	Unknown Thing = "unknown"
)

// Item is a read with its anchor and its package.
type Item struct {
	Anchor
	Package packages.Package
	Read
}

// New returns the set of some items.
func New(about About, items []Item) *Set {
	slices.SortFunc(items, compareItems)
	s := &Set{About: about, Groups: []Group{}}
	for _, item := range slices.Compact(items) {
		if n := len(s.Groups); n == 0 || s.Groups[n-1].Anchor != item.Anchor || s.Groups[n-1].Package != item.Package {
			s.Groups = append(s.Groups, Group{Anchor: item.Anchor, Package: item.Package})
		}
		last := &s.Groups[len(s.Groups)-1]
		last.Reads = append(last.Reads, item.Read)
	}
	s.text, _ = json.Marshal(s.respelled(escape)) // none of its types can fail
	s.digest = artifacts.Sum(s.text)
	return s
}

// Parse reads what Text gave.
func Parse(text []byte) (*Set, error) {
	s := &Set{text: text, digest: artifacts.Sum(text)}
	err := json.Unmarshal(text, s)
	return s.respelled(unescape), err
}

// compareItems tells any two different items apart, so that a set has only one text.
func compareItems(a, b Item) int {
	p, q := a.Package, b.Package
	if order := cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Dir, b.Dir), cmp.Compare(p.Kind, q.Kind), cmp.Compare(p.Name, q.Name),
		cmp.Compare(p.Version, q.Version), cmp.Compare(a.Path, b.Path)); order != 0 {
		return order
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// Text is the set as one line of JSON.
func (s *Set) Text() []byte { return s.text }

// Digest is that of Text, and names the set in a store.
func (s *Set) Digest() artifacts.Digest { return s.digest }

// Sets is all that one task read. It is empty for a task that was never watched.
type Sets []*Set

// Items yields every read.
func (sets Sets) Items(yield func(Item) bool) {
	for _, s := range sets {
		for _, g := range s.Groups {
			for _, read := range g.Reads {
				if !yield(Item{g.Anchor, g.Package, read}) {
					return
				}
			}
		}
	}
}

// Digests names the sets, as a record does.
func (sets Sets) Digests() (digests []artifacts.Digest) {
	for _, s := range sets {
		digests = append(digests, s.digest)
	}
	return digests
}

// Partial reports whether the task may have read more than the sets say.
func (sets Sets) Partial() bool {
	return len(sets) == 0 || slices.ContainsFunc(sets, func(s *Set) bool { return s.Partial })
}

// Put stores each set that the store lacks, or has damaged.
func (sets Sets) Put(ctx context.Context, session *artifacts.Session) error {
	for _, s := range sets {
		if session.Get(ctx, s.digest, io.Discard) != nil {
			if _, err := session.Put(ctx, bytes.NewReader(s.text)); err != nil {
				return err
			}
		}
	}
	return nil
}
