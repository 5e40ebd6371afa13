// Package bag opens a bundle, zipped or unpacked, and checks its members against
// its BagIt manifests. It takes a bundle for a stranger's work: it runs nothing,
// and writes only below a temporary folder. Of the engine it imports spec,
// stamps and artifacts.
package bag

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/spec"
)

// The names that BagIt 1.0 (RFC 8493) fixes.
const (
	PayloadName     = spec.PayloadName
	DeclarationName = "bagit.txt"
	ManifestName    = "manifest-sha256.txt"
	TagManifestName = "tagmanifest-sha256.txt"
)

const infoName = PayloadName + "/" + spec.BundledInfo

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

// IsZip reports whether a name can only be meant as a zipped bundle.
func IsZip(name string) bool {
	info, err := os.Stat(name)
	if err != nil {
		return strings.EqualFold(filepath.Ext(name), ".zip")
	}
	return info.Mode().IsRegular() && filepath.Base(name) != spec.FileName
}

// IsUnpacked reports whether a folder is the top of a bundle, even of one that has
// lost a member or gained an experiment file.
func IsUnpacked(dir string) bool {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(name)))
		return err == nil
	}
	tagged := slices.ContainsFunc([]string{DeclarationName, ManifestName, TagManifestName}, has)
	if has(spec.FileName) {
		return tagged && has(infoName)
	}
	return tagged || has(infoName)
}

// Open checks a zip or an unpacked bundle. One that is malformed is an error; one
// that is merely not what its manifests say has Damage. The caller must Close it.
func Open(ctx context.Context, name string) (*Bag, error) {
	b := &Bag{Name: name, dir: name}
	read := b.list
	if IsZip(name) {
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
func (b *Bag) Payload() string { return b.path(PayloadName) }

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
