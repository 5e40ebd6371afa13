// Package bag opens a bundle, zipped or unpacked, and checks its members against its BagIt
// manifests. It takes a bundle for a stranger's work: it runs nothing, and writes only
// below a temporary folder.
package bag

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/internal/layout"
)

const infoName = layout.PayloadName + "/" + layout.BundledInfo

// Bag is a bundle on the disk.
type Bag struct {
	// Name is what the user called it.
	Name string
	// Members counts the files that it has.
	Members int
	// Damage is sorted by member, and empty if the bundle is as its manifests say.
	Damage []Damage

	dir string
	// unpacked says that dir is a temporary folder.
	unpacked bool
}

// Damage is a member that is changed, missing or added.
type Damage struct {
	Member string `json:"member"`
	// Fault is a phrase that can follow the member's name.
	Fault string `json:"fault"`
}

func (d Damage) String() string { return d.Member + " " + d.Fault }

// Open checks a zip or an unpacked bundle. One that is malformed is an error; one
// that is merely not what its manifests say has Damage. The caller must Close it.
func Open(ctx context.Context, name string) (*Bag, error) {
	b := &Bag{Name: name, dir: name}
	read := b.list
	if layout.IsZip(name) {
		read = b.unpack
	}
	members, err := read(ctx)
	if err == nil {
		b.Members = len(members)
		err = b.check(ctx, members)
	}
	if err != nil {
		b.Close()
		return nil, b.Explain(err)
	}
	slices.SortStableFunc(b.Damage, func(x, y Damage) int { return strings.Compare(x.Member, y.Member) })
	b.Damage = slices.CompactFunc(b.Damage, func(x, y Damage) bool { return x.Member == y.Member })
	return b, nil
}

// Close removes what Open unpacked.
func (b *Bag) Close() {
	if b.unpacked {
		safefile.Discard(b.dir)
	}
}

// Payload returns the folder of the bundle's experiment.
func (b *Bag) Payload() string { return b.path(layout.PayloadName) }

// Explain makes an error name the zip, and not the folder that it was unpacked in.
func (b *Bag) Explain(err error) error {
	if err == nil || !b.unpacked || !strings.Contains(err.Error(), b.dir) {
		return err
	}
	text := strings.ReplaceAll(err.Error(), b.dir, b.Name)
	if _, ok := errors.AsType[*problem.Error](err); ok {
		return problem.Errorf("%s", text)
	}
	return errors.New(text)
}

func (b *Bag) path(member string) string { return filepath.Join(b.dir, filepath.FromSlash(member)) }

func (b *Bag) damaged(member, fault string) { b.Damage = append(b.Damage, Damage{member, fault}) }

func (b *Bag) isDamaged(member string) bool {
	return slices.ContainsFunc(b.Damage, func(d Damage) bool { return d.Member == member })
}

// malformed is the error for what no bundle holds.
func (b *Bag) malformed(format string, args ...any) *problem.Error {
	return problem.In(b.Name).Errorf(format, args...).Hintf("wug bundle does not write this: ask its authors for another copy")
}
