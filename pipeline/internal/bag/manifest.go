package bag

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// listed is a line of a manifest.
type listed struct {
	name   string
	digest artifacts.Digest
}

// memberSet has members by the composed form of their names, since macOS may
// write an accent as a character of its own.
type memberSet map[string]string

// check compares the members with both manifests. A manifest that is itself
// damaged is not used, since it would make sound members look damaged.
func (b *Bag) check(ctx context.Context, members []string) error {
	tags, payload := memberSet{}, memberSet{}
	for _, name := range members {
		if strings.HasPrefix(name, layout.PayloadName+"/") {
			payload[norm.NFC.String(name)] = name
		} else {
			tags[norm.NFC.String(name)] = name
		}
	}
	for _, name := range []string{layout.DeclarationName, layout.ManifestName, layout.TagManifestName} {
		if tags[name] == "" {
			b.damaged(name, "is missing")
		}
	}
	hasInfo := payload[infoName] != ""
	delete(tags, layout.TagManifestName)
	if !b.isDamaged(layout.TagManifestName) {
		if lines, err := b.readManifest(layout.TagManifestName); err != nil {
			b.damaged(layout.TagManifestName, "is damaged: "+err.Error())
		} else if err := b.compare(ctx, tags, lines, layout.TagManifestName); err != nil {
			return err
		}
	}
	if !b.isDamaged(layout.ManifestName) {
		lines, err := b.readManifest(layout.ManifestName)
		if err != nil {
			return b.malformed("%s: %v", layout.ManifestName, err)
		}
		if err := b.compare(ctx, payload, lines, layout.ManifestName); err != nil {
			return err
		}
	}
	if len(b.Damage) == 0 && !hasInfo {
		return problem.In(b.Name).Errorf("this is a bag, but no bundle: it has no %s", infoName).Hintf("name the folder of its experiment")
	}
	return b.checkVersions()
}

// readManifest takes only the very form that a bundle has: nothing else vouches
// for the tag manifest, so no byte of it may be free to change.
func (b *Bag) readManifest(name string) (lines []listed, err error) {
	file, err := os.Open(b.path(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for text := bufio.NewReader(file); len(lines) <= filename.MostFiles; {
		line, err := text.ReadSlice('\n')
		if errors.Is(err, io.EOF) && len(line) == 0 {
			return lines, nil
		}
		digest, member, _ := strings.Cut(strings.TrimSuffix(string(line), "\n"), "  ")
		l := listed{name: member}
		if errors.Join(err, l.digest.UnmarshalText([]byte(digest)), filename.Check(member)) != nil || l.digest.String() != digest {
			return nil, fmt.Errorf("line %d is not a digest and a plain relative path", len(lines)+1)
		}
		lines = append(lines, l)
	}
	return nil, errors.New(filename.TooMany().Cause)
}

// compare notes how a set of members differs from its manifest, and empties the set.
func (b *Bag) compare(ctx context.Context, members memberSet, lines []listed, manifest string) error {
	unescape := strings.NewReplacer("%25", "%", "%0A", "\n", "%0D", "\r")
	var present []listed
	for _, l := range lines {
		l.name = unescape.Replace(l.name)
		composed := norm.NFC.String(l.name)
		found := members[composed]
		if found == "" {
			b.damaged(l.name, "is missing, though "+manifest+" lists it")
			continue
		}
		if err := b.respell(found, l.name); err != nil {
			return err
		}
		delete(members, composed)
		present = append(present, l)
	}
	for _, name := range members {
		if !b.isLitter(name) {
			b.damaged(name, "was added: "+manifest+" does not list it")
		}
	}
	sound := make([]bool, len(present))
	err := parallel.For(ctx, len(present), func(i int) error {
		content, err := stamps.Read(ctx, b.path(present[i].name))
		sound[i] = err == nil && content.Digest == present[i].digest
		return ctx.Err()
	})
	for i, l := range present {
		if !sound[i] {
			b.damaged(l.name, "does not match its digest in "+manifest)
		}
	}
	return err
}

// respell gives an unpacked member the name by which its experiment knows it.
func (b *Bag) respell(found, name string) error {
	if found == name || !b.unpacked {
		return nil
	}
	root, err := os.OpenRoot(b.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.Rename(found, name))
}

// checkVersions refuses a newer format, unless damage may be all that says so.
func (b *Bag) checkVersions() error {
	if !b.isDamaged(infoName) {
		if _, err := (layout.Folder{Dir: b.Payload(), Shown: b.Payload()}).ReadBundled(); err != nil {
			return err
		}
	}
	if len(b.Damage) > 0 {
		return nil
	}
	file, err := os.Open(b.path(layout.DeclarationName))
	if err != nil {
		return err
	}
	defer file.Close()
	var version string
	if _, err := fmt.Fscanf(file, "BagIt-Version: %10s", &version); err != nil || version != "1.0" && version != "0.97" {
		return problem.In(b.Name).Errorf("this is BagIt version %q, and this wug reads 1.0", version).Hintf("install a newer wug")
	}
	return nil
}
